"""R's devices. Each has a page, which is a figure of pyplot's, and a panel on it where the next plot goes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.backends import BackendFilter, backend_registry
from matplotlib.figure import Figure

from rstep.base.graphics.coordinates import matrix, numbers
from rstep.errors import RStepError

_MOST_OPEN = 16  # pyplot warns from 20 on.
_PAGE_NUMBER = re.compile(r"%0?\d*d")


@dataclass(frozen=True, eq=False)
class Grid:
    """How a page is divided. Each cell has the number of its panel, or 0."""

    cells: np.ndarray = field(default_factory=lambda: np.ones((1, 1), int))


@dataclass
class _Device:
    size: tuple[float, float] | None = None  # In inches
    dpi: float | None = None
    path: Path | None = None
    format: str | None = None
    others: list[Figure] | None = None  # What was open before it. The screen has None.
    grid: Grid = field(default_factory=Grid)
    panel: Axes | None = None  # The last one, while the page may have room
    place: int = 0  # The number of that panel
    overlays: bool = False  # The next plot goes on top of it.
    pages: list[Figure] = field(default_factory=list)  # Those that are not yet saved or shown
    saved: int = 0
    book: Any = None  # The PDF that takes every page

    def new_panel(self) -> Axes:
        cells, overlays, self.overlays = self.grid.cells, self.overlays, False
        if overlays and self.panel:
            same: Any = self.panel.get_subplotspec()
            self.panel = self.panel.figure.add_subplot(same, facecolor="none")
            return self.panel
        if self.panel is None or self.is_full:
            size = self.size or (min(3 + 3.4 * cells.shape[1], 16), min(2.2 + 2.6 * cells.shape[0], 14))
            self.pages.append(page := plt.figure(figsize=size, dpi=self.dpi, layout="constrained"))
            whole, self.place = page.add_gridspec(*cells.shape), 0
        else:
            page, whole = self.panel.figure, self.panel.get_gridspec()  # type: ignore[assignment]
        self.place += 1
        rows, columns = np.nonzero(cells == self.place)
        self.panel = page.add_subplot(whole[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1])
        return self.panel

    @property
    def is_full(self) -> bool:
        return not self.overlays and (self.panel is None or self.place >= self.grid.cells.max())

    def finish_pages(self) -> None:
        """Save a file's pages. The screen's stay open until there are many."""
        if self.others is not None:
            # Whatever else has drawn since the file was opened, such as boxcox, has also drawn in it.
            new = [page for page in _open_figures() if page not in self.others]
            for page in [*(page for page in self.pages if page not in new), *new]:
                self._save(page)
                plt.close(page)
            self.pages.clear()
            return
        self.pages = [page for page in _open_figures() if page in self.pages]
        if len(self.pages) >= _MOST_OPEN:
            if plt.get_backend().lower() not in backend_registry.list_builtin(BackendFilter.NON_INTERACTIVE):
                plt.show(block=True)
            while self.pages:
                plt.close(self.pages.pop())

    def _save(self, page: Figure) -> None:
        if self.path is None:
            return
        self.saved += 1
        name = _PAGE_NUMBER.sub(lambda found: found[0] % self.saved, self.path.name)
        if self.format == "pdf" and name == self.path.name:
            from matplotlib.backends.backend_pdf import PdfPages

            self.book = self.book or PdfPages(self.path)
            self.book.savefig(page)
        else:
            page.savefig(self.path.with_name(name), format=self.format, dpi=self.dpi or "figure")


@dataclass
class Session:
    """The open devices, of which the first is the screen."""

    devices: list[_Device] = field(default_factory=lambda: [_Device()])  # The last one is drawn on.
    begun: int = 0  # The number of plots so far

    def reset(self) -> None:
        """Start again with the screen alone. Any open file is abandoned."""
        self.devices = [_Device()]


session = Session()


def _open_figures() -> list[Figure]:
    """Return pyplot's figures in order. Asking `plt.figure(number)` for each would make it the current one."""
    from matplotlib._pylab_helpers import Gcf

    return [manager.canvas.figure for manager in sorted(Gcf.get_all_fig_managers(), key=lambda one: one.num)]


def next_panels(count: int) -> list[Axes]:
    """Return the Axes of the next plots, on as many pages as they need. The last becomes pyplot's current one."""
    device = session.devices[-1]
    if device.is_full:
        device.finish_pages()
    session.begun += count
    panels = [device.new_panel() for _ in range(count)]
    plt.sca(panels[-1])
    return panels


def next_panel() -> Axes:
    """Move on to the page's next panel, or to a new figure if the page is full, and return its Axes."""
    return next_panels(1)[0]


def whole_page(draw: Callable[[tuple[float, float] | None], Figure]) -> None:
    """Begin a page with a figure that `draw` makes, which is told the device's size."""
    device = session.devices[-1]
    device.finish_pages()
    device.pages.append(draw(device.size))
    device.panel, session.begun = None, session.begun + 1


def layout(mat: Any) -> None:
    """Divide the next pages as a matrix shows, whose cells have the numbers of their panels."""
    cells = matrix(mat).astype(int)
    if not cells.size or set(cells[cells > 0].tolist()) != set(range(1, max(cells.max(), 1) + 1)):
        raise RStepError("the layout must have each number from 1 to its largest")
    device = session.devices[-1]
    device.grid, device.panel = Grid(cells), None


def par(old: Grid | None = None, *, mfrow: Any = None, mfcol: Any = None, new: bool = False) -> Grid:
    """Divide the next pages into rows and columns, or as an earlier call found them. Return the division until now."""
    device = session.devices[-1]
    before, device.overlays = device.grid, bool(new)
    if mfrow is not None or mfcol is not None:
        shape = numbers(mfcol if mfrow is None else mfrow).astype(int)
        if len(shape) != 2 or shape.min() < 1:
            raise RStepError("'mfrow' and 'mfcol' must be a number of rows and a number of columns")
        layout(np.arange(1, shape.prod() + 1).reshape(shape, order="F" if mfrow is None else "C"))
    elif isinstance(old, Grid):
        layout(old.cells)
    return before


def open_file(file: Any, format: str, width: float = 7, height: float = 7, dpi: float | None = None) -> None:
    """Send what is drawn to a file until `dev_off`. Sizes are in inches, and `%d` in the name numbers the pages."""
    path = None if file is None else Path(file).expanduser().absolute()
    if path and not path.parent.is_dir():
        raise RStepError(f"cannot open file '{file}': make its folder first")
    session.devices.append(_Device((float(width), float(height)), dpi, path, format, _open_figures()))


def dev_off() -> None:
    """Finish the file that was opened last. Without one, the next plot has a whole new figure."""
    device = session.devices[-1]
    if device.others is None:
        device.grid, device.panel = Grid(), None
        return
    session.devices.pop()
    device.finish_pages()
    if device.book:
        device.book.close()


def graphics_off() -> None:
    """Finish every file."""
    for _ in range(len(session.devices)):
        dev_off()
