// The handles between the panes. Each resizes the element before it, by pointer or by arrow keys.

const [MIN_PERCENT, MAX_PERCENT] = [15, 85];
const STEP_OF_KEY: Record<string, number> = {
  ArrowLeft: -5,
  ArrowUp: -5,
  ArrowRight: 5,
  ArrowDown: 5,
};

export function enableSplitter(splitter: HTMLElement): void {
  const [pane, parent] = [splitter.previousElementSibling, splitter.parentElement];
  if (!(pane instanceof HTMLElement && parent)) throw new TypeError("a splitter follows a pane");

  // The style sheet decides the direction, which depends on the size of the window.
  const isRow = (): boolean => getComputedStyle(parent).flexDirection === "row";
  const percentAt = (x: number, y: number): number => {
    const { left, top, width, height } = parent.getBoundingClientRect();
    return 100 * (isRow() ? (x - left) / width : (y - top) / height);
  };
  const currentPercent = (): number => {
    const { right, bottom } = pane.getBoundingClientRect();
    return percentAt(right, bottom);
  };
  const resize = (percent: number): void => {
    const clamped = Math.min(Math.max(percent, MIN_PERCENT), MAX_PERCENT);
    pane.style.setProperty(isRow() ? "--width" : "--height", `${clamped}%`);
  };

  new ResizeObserver(() => {
    splitter.ariaValueNow = currentPercent().toFixed();
    splitter.ariaOrientation = isRow() ? "vertical" : "horizontal";
  }).observe(pane);
  splitter.onpointerdown = (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  };
  splitter.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (splitter.hasPointerCapture(pointerId)) resize(percentAt(clientX, clientY));
  };
  splitter.onkeydown = (event) => {
    const step = STEP_OF_KEY[event.key];
    if (!step) return;
    event.preventDefault();
    resize(currentPercent() + step);
  };
}
