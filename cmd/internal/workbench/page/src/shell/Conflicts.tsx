import { attempt } from "../core/draft";
import { Button } from "../ui/Button";
import { Banner } from "../ui/states";

/** Asks what to do about files that changed on disk under unsaved edits. */
export function Conflicts({ files }: { files: string[] }) {
  const actions = (
    <>
      <Button
        look="primary"
        title="Make my changes again on the disk's version"
        onClick={() => attempt("resolve", { keep: "both" })}
      >
        Keep both
      </Button>
      <Button onClick={() => attempt("resolve", { keep: "mine" })}>Keep mine</Button>
      <Button onClick={() => attempt("resolve", { keep: "disk" })}>Take the disk's</Button>
    </>
  );
  return (
    <Banner tone="warning" actions={actions}>
      <strong>{files.join(", ")} changed on disk,</strong> and you have unsaved changes. If you keep one version, the
      other is written beside it as a copy.
    </Banner>
  );
}
