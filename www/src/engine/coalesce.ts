/**
 * Wraps a task so that at most one run is under way. Requests made meanwhile become a single
 * further run, so a slow worker never builds up a queue.
 */
export function coalesce(task: () => Promise<void>, failed: (error: unknown) => void): () => void {
  let running = false;
  let wanted = false;
  const drain = async (): Promise<void> => {
    while (wanted) {
      wanted = false;
      await task().catch(failed);
    }
    running = false;
  };
  return () => {
    wanted = true;
    if (running) return;
    running = true;
    void drain();
  };
}
