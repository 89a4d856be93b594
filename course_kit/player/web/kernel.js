// A player's line to Python, if there is one. It is live only once Python has answered.
export class Kernel {
  constructor(key, player) {
    Object.assign(this, { key, player, live: false, waiting: new Map() });
    this.attach = () => this.use(globalThis.courseLinks?.get(key));
    this.onMessage = (state, buffers) => this.receive(state, buffers?.[0]);
    // In turn with the messages, since a new step may belong to a film that is still being unpacked.
    this.onStep = () => this.telling || this.inTurn(() => player.go(this.model?.get("step") ?? player.step, { tell: false }));
  }

  connect() {
    addEventListener(`course-link-${this.key}`, this.attach);
    this.attach();
  }

  disconnect() {
    removeEventListener(`course-link-${this.key}`, this.attach);
    this.use(undefined);
  }

  use(model) {
    if (model === this.model) return;
    this.model?.off("msg:custom", this.onMessage);
    this.model?.off("change:step", this.onStep);
    Object.assign(this, { model, live: false, pending: null });
    this.waiting.clear();
    if (model) {
      model.on("msg:custom", this.onMessage);
      model.on("change:step", this.onStep);
      this.ask("hello", () => ({ type: "hello", revision: this.player.state.revision }));
      if (this.player.touched) this.tellStep(this.player.step);
      else this.onStep();
    }
    this.player.showState();
  }

  // One request is under way at a time; of those that wait, only the latest on each topic is sent.
  ask(topic, request) {
    this.waiting.set(topic, request);
    this.sendNext();
  }

  sendNext() {
    const [next] = this.waiting;
    if (this.pending || !next || !this.model) return;
    this.waiting.delete(next[0]);
    this.pending = Math.random();
    this.safely(() => this.model.send({ ...next[1](), id: this.pending }));
    this.player.showState();
  }

  tellStep(step) {
    this.telling = true;
    this.safely(() => {
      this.model?.set("step", step);
      this.model?.save_changes();
    });
    this.telling = false;
  }

  // Sending to a kernel that has gone throws.
  safely(send) {
    try {
      send();
    } catch {
      this.use(undefined);
    }
  }

  inTurn(work) {
    this.turn = Promise.resolve(this.turn).then(work).catch(reportError);
  }

  receive(state, film) {
    this.inTurn(async () => {
      this.live = Boolean(this.model);
      await this.player.update(state, film);
      if (state.reply === this.pending) this.pending = null;
      this.sendNext();
      this.player.showState();
    });
  }
}
