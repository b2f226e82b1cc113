import type { ComponentProps, MouseEvent } from "react";

const variants = {
  primary: "h-8 bg-accent-solid px-3 text-on-accent hover:brightness-90 focus-visible:outline-offset-2",
  secondary: "h-8 border border-line-strong bg-surface px-3 hover:bg-raised",
  quiet: "h-7 min-w-7 px-1.5 text-muted hover:bg-raised hover:text-ink aria-pressed:text-accent",
};

type Variant = keyof typeof variants;

/** The look of a button, for a link that acts as one. */
export function buttonClass(variant: Variant = "secondary"): string {
  return `inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:pointer-events-none disabled:opacity-50 ${variants[variant]}`;
}

interface Props extends ComponentProps<"button"> {
  variant?: Variant;
  /** A double click counts once, however soon the first is answered. A submit button has it by default. */
  once?: boolean;
}

function dropRepeat(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

export function Button({ variant, once, ...props }: Props) {
  const onClickCapture = (once ?? props.type === "submit") ? dropRepeat : undefined;
  return (
    <button
      type="button"
      className={buttonClass(variant)}
      title={props["aria-label"]}
      onClickCapture={onClickCapture}
      {...props}
    />
  );
}
