import type { ComponentProps } from "react";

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

export function Button({ variant, ...props }: ComponentProps<"button"> & { variant?: Variant }) {
  return <button type="button" className={buttonClass(variant)} title={props["aria-label"]} {...props} />;
}
