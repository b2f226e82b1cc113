/** A titled list of short texts. With none, it is left out. */
export function Points({ title, items }: { title: string; items?: string[] | null }) {
  if (!items?.length) return null;
  return (
    <div>
      <h3 className="text-xs/5 text-muted">{title}</h3>
      <ul className="list-disc pl-4 wrap-anywhere marker:text-muted">
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </div>
  );
}
