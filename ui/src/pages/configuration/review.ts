import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { postFile, type Answer } from "../../api/client";
import type { Api } from "../../api/types";

const TYPING_PAUSE_MS = 400;
const RETRY_MS = 2000;
const MOST_BYTES = 8 << 20;

async function review(text: string): Promise<Answer<Api["Review"]>> {
  if (new Blob([text]).size <= MOST_BYTES) return postFile("/api/v1/configuration/review", text);
  return { refusal: { status: 413, message: "This is more than 8 MiB. Paste only the queue file or its ConfigMap." } };
}

/** The server's latest verdict, asked for when typing pauses, and whether it is about this very text. */
export function useReview(text: string): { answer: Answer<Api["Review"]> | undefined; current: boolean } {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const { data, isPlaceholderData } = useQuery({
    queryKey: ["review", settled],
    queryFn: () => review(settled),
    placeholderData: (previous) => previous,
    staleTime: Infinity,
    gcTime: 0,
    retry: true,
    retryDelay: RETRY_MS,
  });
  return { answer: data, current: data !== undefined && !isPlaceholderData && settled === text };
}
