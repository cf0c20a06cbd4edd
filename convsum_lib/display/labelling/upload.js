// A button that sends a file to the kernel in pieces, each after the one before it has been taken.

const PIECE = 2 ** 21;
const PATIENCE_MS = 20_000;

function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  const button = Object.assign(document.createElement("button"), { textContent: "Upload" });
  const problem = Object.assign(document.createElement("span"), { role: "alert" });
  button.className = "jupyter-widgets jupyter-button widget-button";
  el.append(input, button, problem);

  let answer;
  model.on("msg:custom", (taken) => answer?.(taken));
  const send = (message, piece) =>
    new Promise((resolve, reject) => {
      answer = resolve;
      setTimeout(() => reject(new Error("the kernel does not answer")), PATIENCE_MS);
      model.send(message, undefined, [piece]);
    });

  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    [button.disabled, problem.textContent] = [true, ""];
    try {
      let [start, taken] = [0, true];
      do {
        button.textContent = `Uploading ${Math.floor((100 * start) / (file.size || 1))}%`;
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        taken = await send({ name: file.name, start, size: file.size }, piece);
        start += PIECE;
      } while (taken && start < file.size);
    } catch (error) {
      problem.textContent = ` ${file.name} was not uploaded: ${error.message}.`;
    }
    [button.disabled, button.textContent, input.value] = [false, "Upload", ""];
  };
}

export default { render };
