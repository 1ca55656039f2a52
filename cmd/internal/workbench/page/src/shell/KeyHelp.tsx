import { modifier } from "../core/words";
import { Dialog } from "../ui/Dialog";

const sections: Record<string, [keys: string[], does: string][]> = {
  Anywhere: [
    [[`${modifier}+S`], "Save"],
    [[`${modifier}+Z`], "Undo the last change"],
    [["F6"], "Go to the other pane"],
    [["Alt+↑", "Alt+↓"], "Nudge the number in hand"],
  ],
  "In a table": [
    [["Enter", "F2"], "Edit the cell; or just type"],
    [["Shift+arrows"], "Select a block"],
    [[`${modifier}+C`, `${modifier}+V`], "Copy and paste, as in a spreadsheet"],
    [[`${modifier}+D`], "Fill down"],
    [["Delete"], "Clear, so that the cell inherits"],
    [[`${modifier}+F`], "Filter, by words or as hp > 50"],
    [["Alt+S"], "Sort by the column"],
  ],
  "In the rules": [
    [["Ctrl+Space"], "Complete a name"],
    [[`${modifier}+F`], "Find and replace"],
    [["F8"], "Go to the next problem"],
    [["Esc", "Tab"], "Leave the editor"],
  ],
  "In the results": [
    [["Enter"], "Open a fight from the overview's cell"],
    [["←", "→"], "Step through a fight"],
  ],
};

export function KeyHelp({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      {Object.entries(sections).map(([title, rows]) => (
        <section key={title} class="keys">
          <h3 class="caption">{title}</h3>
          {rows.map(([keys, does]) => (
            <p key={does}>
              <span class="spacer">{does}</span>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </p>
          ))}
        </section>
      ))}
    </Dialog>
  );
}
