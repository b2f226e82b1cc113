/** Text from the server, in which `backticks` mark code. */
export function Prose({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="text-xs text-ink">
        {part}
      </code>
    ),
  );
}
