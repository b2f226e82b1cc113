export function Paths({ paths }: { paths: string[] }) {
  return (
    <ul className="flex flex-wrap gap-1 py-0.5">
      {paths.map((path, index) => (
        <li key={index} className="rounded-sm bg-raised px-1.5 font-mono text-xs/5 wrap-anywhere">
          {path}
        </li>
      ))}
    </ul>
  );
}
