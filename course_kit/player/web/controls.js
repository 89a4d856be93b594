// The bar of parameters, drawn from what controls.py says about each ipywidgets control.
import { make } from "./story.js";

export class Controls {
  constructor(element, onChange) {
    Object.assign(this, { element, onChange, fields: new Map() });
  }

  // `settled` is false while Python is still catching up with the user's hand, which must not be moved back.
  show(controls, live, settled) {
    for (const control of controls) {
      if (!this.fields.has(control.name)) this.fields.set(control.name, this.add(control));
      const { label, input, readout } = this.fields.get(control.name);
      label.textContent = input.ariaLabel = control.label;
      input.disabled = !live || control.disabled;
      readout.textContent = control.kind === "range" ? control.text : "";
      for (const limit of ["min", "max", "step"]) if (limit in control) input[limit] = control[limit];
      if (!settled) continue;
      if (control.options) input.replaceChildren(...control.options.map((text, i) => new Option(text, i)));
      input[control.kind === "checkbox" ? "checked" : "value"] = control.value;
    }
  }

  add({ name, kind, continuous }) {
    const input = kind === "select" ? make("select", {}) : make("input", { type: kind });
    input.addEventListener(continuous ? "input" : "change", () => {
      this.onChange(name, kind === "checkbox" ? input.checked : input.value);
    });
    const [label, readout] = [make("span", {}), make("b", {})];
    this.element.append(make("label", {}, label, input, readout));
    return { label, input, readout };
  }
}
