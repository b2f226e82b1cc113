import { useQuery } from "@tanstack/react-query";
import { noteQuery } from "../api/queries";

/** A note's text. Its name stands in while it loads, and if its file was not imported. */
export function CheckpointText({ name }: { name: string }) {
  const { data } = useQuery(noteQuery(name));
  return data?.body.trim().replace(/\n{2,}/g, "\n") ?? name;
}
