import { useQuery } from "@tanstack/react-query";
import { noteQuery } from "../api/queries";

/** A note's text. It shows the note's name while it loads, or if the file was not imported. */
export function CheckpointText({ name }: { name: string }) {
  const { data } = useQuery(noteQuery(name));
  return data?.body.trim().replace(/\n{2,}/g, "\n") ?? name;
}
