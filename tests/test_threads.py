"""What one thread does must not reach another's work."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from threadpoolctl import threadpool_info

from rstep import coef, lm, options, settings
from rstep.numerics.threads import one_blas_thread


def in_new_thread(job):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(job).result()


def test_blas_gets_its_threads_back_after_overlapping_calls():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with ThreadPoolExecutor(1) as other:
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        assert threads() <= {1}
        other.submit(second.__enter__).result()
        first.__exit__(None, None, None)
        other.submit(second.__exit__, None, None, None).result()
        assert threads() == before


def test_a_threads_options_are_its_own_over_those_of_the_main_thread(mtcars):
    def last_name():
        return coef(lm("mpg ~ factor(am)", mtcars)).index[-1]

    options(digits=4)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(options, contrasts=("contr.SAS", "contr.poly")).result()
        assert pool.submit(last_name).result() == "factor(am)0"
        assert last_name() == in_new_thread(last_name) == "factor(am)1"
        assert pool.submit(options).result()["digits"] == in_new_thread(options)["digits"] == 4


def test_a_snapshot_holds_for_one_block_of_one_thread():
    with settings.using(replace(settings.current, digits=3)):
        options(width=50)
        assert (settings.current.digits, settings.current.width) == (3, 50)
        assert in_new_thread(lambda: settings.current) == settings.Settings()
    assert settings.current == settings.Settings()
