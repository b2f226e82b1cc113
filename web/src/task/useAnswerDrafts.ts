import type { Question } from "../api/types";
import { useDraft } from "../lib/drafts";

interface Draft {
  question: Question;
  text: string;
}

/** The answers that were typed and not recorded, by their questions' ids. An empty text discards one. */
export function useAnswerDrafts() {
  const [drafts, change] = useDraft<ReadonlyMap<string, Draft>>("answers", new Map());
  function setText(question: Question, text: string) {
    change((before) => {
      const after = new Map(before);
      if (text) after.set(question.id, { question, text });
      else after.delete(question.id);
      return after;
    });
  }
  return { drafts, setText };
}
