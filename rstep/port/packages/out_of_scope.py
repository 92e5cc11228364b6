"""Packages whose work is another Python library's. The reason for leaving a statement out names that library."""

from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.passes.lower.invocation import Invocation, lacking
from rstep.port.passes.records import Effect, Package


def _elsewhere(name: str, functions: dict[str, str], plots: str = "", effects: Effect = Effect.UNKNOWN) -> Package:
    """Return a package whose functions are refused with advice.

    `functions` gives what to use in Python for each string of R's names.
    """
    package, instead = Package(name), {one: python for names, python in functions.items() for one in names.split()}

    def refuse(call: Invocation) -> py.Expr:
        raise Untranslatable(f"{lacking(call.node)}: use {instead[call.node.function]}")

    package.describe(" ".join(instead), rule=refuse, effects=effects, only_if_loaded=True)
    package.plots(plots)
    return package


_FORESTS = "scikit-learn's RandomForestRegressor or RandomForestClassifier"
_TREES = "scikit-learn's DecisionTreeRegressor or DecisionTreeClassifier"
_SMOOTHS = "statsmodels' GLMGam, or pyGAM"
_MACHINES = "scikit-learn's SVC or SVR"
_SERIES = "statsmodels.tsa, or statsforecast"

random_forest = _elsewhere("randomForest", {"randomForest tuneRF rfcv rfImpute": _FORESTS}, "varImpPlot")
ranger = _elsewhere("ranger", {"ranger": _FORESTS})
tree = _elsewhere("tree", {"tree cv.tree prune.tree prune.misclass": _TREES})
rpart = _elsewhere("rpart", {"rpart rpart.control prune printcp": _TREES}, "plotcp")
party = _elsewhere("party", {"ctree": _TREES, "cforest": _FORESTS})
partykit = _elsewhere("partykit", {"ctree": _TREES, "cforest": _FORESTS})
gbm = _elsewhere(
    "gbm", {"gbm gbm.fit gbm.perf": "scikit-learn's GradientBoostingRegressor or GradientBoostingClassifier"}
)
xgboost = _elsewhere("xgboost", {"xgboost xgb.train xgb.cv xgb.DMatrix xgb.importance": "the Python package xgboost"})
lightgbm = _elsewhere("lightgbm", {"lightgbm lgb.train lgb.cv lgb.Dataset": "the Python package lightgbm"})
mgcv = _elsewhere("mgcv", {"gam bam gamm gam.check": _SMOOTHS})
gam = _elsewhere("gam", {"gam step.Gam": _SMOOTHS})
nlme = _elsewhere(
    "nlme",
    {"lme": "lmer, with such as (1 | group) in the formula", "gls": "statsmodels' GLS, or lmer for groups of rows"},
    effects=Effect.NONE,
)
e1071 = _elsewhere(
    "e1071",
    {
        "svm": _MACHINES,
        "tune tune.svm": "scikit-learn's GridSearchCV",
        "naiveBayes": "scikit-learn's GaussianNB or CategoricalNB",
        "skewness kurtosis": "scipy.stats",
    },
)
kernlab = _elsewhere("kernlab", {"ksvm": _MACHINES})
neighbours = _elsewhere("class", {"knn knn.cv": "scikit-learn's KNeighborsClassifier"})
fnn = _elsewhere("FNN", {"knn knn.reg": "scikit-learn's KNeighborsClassifier or KNeighborsRegressor"})
neuralnet = _elsewhere("neuralnet", {"neuralnet": "scikit-learn's MLPRegressor or MLPClassifier"})
forecast = _elsewhere("forecast", {"auto.arima Arima ets forecast tslm holt hw ses naive snaive": _SERIES})
tseries = _elsewhere("tseries", {"adf.test kpss.test": "statsmodels' adfuller or kpss"})
