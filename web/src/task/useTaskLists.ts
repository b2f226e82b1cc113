import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { activeTasksQuery, endedTasksQuery, openQuestionsQuery } from "../api/queries";
import type { TaskQuery } from "../api/types";

/** The lists of the Tasks page. One that the filter or the page rules out is undefined. */
export function useTaskLists({ state, cursor, ...filter }: TaskQuery) {
  const withActive = !cursor && (state ?? "active") === "active";
  const withEnded = state !== "active";
  // Questions cannot be narrowed by their task's owner or host.
  const withQuestions = withActive && Object.keys(filter).length === 0;

  const placeholderData = keepPreviousData;
  const active = useInfiniteQuery({ ...activeTasksQuery(filter), enabled: withActive, placeholderData });
  const ended = useQuery({
    ...endedTasksQuery({ ...filter, state, cursor }),
    enabled: withEnded,
    placeholderData,
  });
  const questions = useInfiniteQuery({ ...openQuestionsQuery, enabled: withQuestions });

  const shown = [active, questions, ended].filter(({ isEnabled }) => isEnabled);
  return {
    active: withActive ? active : undefined,
    questions: withQuestions ? questions : undefined,
    ended: withEnded ? ended : undefined,
    isPending: shown.some(({ isPending }) => isPending),
    isStale: shown.some(({ isPlaceholderData }) => isPlaceholderData),
    error: shown.find(({ error }) => error)?.error,
  };
}
