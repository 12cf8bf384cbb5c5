import { Text } from '@mantine/core';
import { useId, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { count, DAY, HOUR } from '../ui/wording';
import { SERIES, totalOf, type Bar } from './activity';
import classes from './chart.module.css';
import { PERIODS, type Period } from './period';

const DAYS = new Intl.DateTimeFormat(undefined, {
  weekday: 'short',
  month: 'short',
  day: 'numeric',
});
const DATES = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const TIMES = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const ZONED_TIMES = new Intl.DateTimeFormat(undefined, {
  hour: 'numeric',
  minute: '2-digit',
  timeZoneName: 'short',
});

/** When the clocks go back, an hour comes twice. */
const isNearClockChange = (time: number): boolean =>
  new Date(time - 2 * HOUR).getTimezoneOffset() !== new Date(time + 2 * HOUR).getTimezoneOffset();

const timeOf = (time: number): string =>
  (isNearClockChange(time) ? ZONED_TIMES : TIMES).format(time);

const isMidnight = (time: number): boolean => new Date(time).setHours(0, 0, 0, 0) === time;

function describe(bar: Bar): string {
  const { since, until } = bar;
  const hours =
    isMidnight(since) && isMidnight(until) ? '' : `, ${timeOf(since)} to ${timeOf(until)}`;
  const parts = SERIES.filter(({ key }) => bar[key] > 0).map(({ key, label }) =>
    count(bar[key], label, label),
  );
  return `${DAYS.format(since)}${hours}: ${parts.join(', ') || 'nothing'}`;
}

/** The index of the bar that a key leads to. */
function moveBy(key: string, from: number, last: number): number | undefined {
  const moves: Record<string, number> = {
    ArrowLeft: from - 1,
    ArrowUp: from - 1,
    ArrowRight: from + 1,
    ArrowDown: from + 1,
    Home: 0,
    End: last,
  };
  return moves[key];
}

/** A list box, so that it is one tab stop. A pointer or the arrow keys choose the bar to read. */
function Plot({ bars, peak }: { bars: readonly Bar[]; peak: number }): ReactNode {
  const id = useId();
  // By its start, since the bars move on as time passes.
  const [chosenStart, setChosenStart] = useState<string>();
  const chosen = bars.find(({ start }) => start === chosenStart);
  const last = bars.length - 1;
  const choose = (index: number): void =>
    setChosenStart(bars[Math.max(0, Math.min(last, index))]?.start);
  // A bar is narrower than a finger, which can slide along them.
  const point = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    choose(Math.floor(((clientX - left) / width) * bars.length));
  };
  const leave = ({ currentTarget, pointerType }: PointerEvent): void => {
    if (pointerType === 'mouse' && !currentTarget.matches(':focus')) setChosenStart(undefined);
  };
  const press = (event: KeyboardEvent): void => {
    const index = moveBy(event.key, chosen ? bars.indexOf(chosen) : last, last);
    if (index === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(index);
  };
  return (
    <>
      <div className={classes.heading} aria-hidden>
        <span className={classes.reading}>{chosen && describe(chosen)}</span>
        <span>{peak.toLocaleString('en')}</span>
      </div>
      <div
        className={`${classes.bars} mantine-focus-auto`}
        role="listbox"
        aria-label="Deliveries over time"
        aria-orientation="horizontal"
        aria-activedescendant={chosen && id + chosen.start}
        tabIndex={0}
        onFocus={() => chosen ?? choose(last)}
        onBlur={() => setChosenStart(undefined)}
        onKeyDown={press}
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={leave}
      >
        {bars.map((bar) => (
          <div
            key={bar.start}
            id={id + bar.start}
            className={classes.bar}
            role="option"
            aria-label={describe(bar)}
            aria-selected={bar === chosen}
          >
            {SERIES.filter(({ key }) => bar[key] > 0).map(({ key, color }) => (
              <div key={key} style={{ background: color, height: `${(100 * bar[key]) / peak}%` }} />
            ))}
          </div>
        ))}
      </div>
    </>
  );
}

export function ChartBars({ bars, period }: { bars: readonly Bar[]; period: Period }): ReactNode {
  const peak = Math.max(0, ...bars.map(totalOf));
  const format = PERIODS[period].span > DAY ? DATES : TIMES;
  const tick = (bar: Bar | undefined): string | undefined => bar && format.format(bar.since);
  return (
    <>
      {peak > 0 ? (
        <Plot bars={bars} peak={peak} />
      ) : (
        <>
          <div className={classes.heading} />
          <div className={classes.bars}>
            <Text c="dimmed" m="auto">
              No deliveries in this period
            </Text>
          </div>
        </>
      )}
      <div className={classes.axis} aria-hidden>
        <span>{tick(bars[0])}</span>
        <span>{tick(bars[Math.floor(bars.length / 2)])}</span>
        <span>Now</span>
      </div>
    </>
  );
}
