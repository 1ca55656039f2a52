import { useState } from "preact/hooks";
import { failureOf } from "../core/api";
import { broken, change, revision } from "../core/draft";
import { say } from "../core/toasts";
import type { Failure } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, TextInput } from "../ui/inputs";
import { FailureBanner } from "../ui/Problems";
import { unpackStudy } from "./request";
import type { Runner } from "./runner";

/** Gives a study a title, and keeps it in the game's `studies`. */
export function Keep({ asked, runner }: { asked: string; runner: Runner }) {
  const [isOpen, setOpen] = useState(false);
  const [title, setTitle] = useState("");
  const [about, setAbout] = useState("");
  const [failure, setFailure] = useState<Failure>();

  async function keep() {
    const before = revision.peek();
    try {
      await change("keep", { title: title.trim(), about: about.trim(), study: unpackStudy(asked) });
    } catch (error) {
      setFailure(failureOf(error));
      return;
    }
    runner.carryOver(before, revision.peek());
    setOpen(false);
    say("done", `Added "${title.trim()}" to the game's studies. Save to keep it.`);
  }
  return (
    <>
      <Button
        look="quiet"
        icon="pin"
        title="Keep this study in the game"
        disabled={broken.value}
        onClick={() => setOpen(true)}
      >
        Keep
      </Button>
      {isOpen && (
        <Dialog
          title="Keep this study"
          action={{ label: "Keep it", disabled: !title.trim(), run: keep }}
          onClose={() => setOpen(false)}
        >
          <p class="muted">
            The question is written in the game's rules. It is then listed under Studies, and is part of the report.
          </p>
          <Field label="Title">
            <TextInput label="Title" placeholder="Tier list" value={title} onChange={setTitle} />
          </Field>
          <Field label="What it is for, if you like">
            <TextInput label="About" value={about} onChange={setAbout} />
          </Field>
          {failure && <FailureBanner failure={failure} />}
        </Dialog>
      )}
    </>
  );
}
