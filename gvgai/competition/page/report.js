"use strict";
const byId = (id) => document.getElementById(id);

async function picture(source) {
  const image = new Image();
  image.src = source;
  await image.decode();
  return image;
}

// An episode that can be wound to any tick. gvgai/render/clip.py describes the data.
class Clip {
  static async load(episode) {
    const clip = Object.assign(new Clip(), JSON.parse(byId(`episode-${episode}`).textContent));
    [clip.ground, clip.atlas] = await Promise.all([picture(clip.ground), picture(clip.atlas)]);
    return Object.assign(clip, { last: clip.ticks.length - 1, tick: Infinity });
  }

  windTo(tick) {
    if (tick < this.tick) [this.tick, this.strokes] = [-1, new Map()];
    while (this.tick < tick) {
      const { set = [], move = [], drop = [], scores = this.scores } = this.ticks[++this.tick];
      for (const key of drop) this.strokes.delete(key);
      for (let at = 0; at < set.length; at += 7) {
        const [key, layer, number, x, y, width, height] = set.slice(at, at + 7);
        this.strokes.set(key, { key, layer, number, x, y, width, height });
      }
      for (let at = 0; at < move.length; at += 3) {
        const stroke = this.strokes.get(move[at]);
        stroke.x += move[at + 1];
        stroke.y += move[at + 2];
      }
      this.scores = scores;
    }
  }

  draw(canvas, tick) {
    this.windTo(tick);
    [canvas.width, canvas.height] = [this.width, this.height];
    const context = canvas.getContext("2d");
    context.imageSmoothingEnabled = false;
    context.drawImage(this.ground, 0, 0);
    const strokes = [...this.strokes.values()].sort((a, b) => a.layer - b.layer || a.key - b.key);
    for (const { number, x, y, width, height } of strokes) {
      context.drawImage(this.atlas, 0, number * this.tile, this.tile, this.tile, x, y, width, height);
    }
  }
}

const player = {
  async open(episode) {
    this.clip = await Clip.load(episode);
    byId("player-title").textContent = `${this.clip.game}, level ${this.clip.level}`;
    byId("seek").max = this.clip.last;
    this.show(0);
    byId("player").showModal();
    this.play();
  },

  show(tick) {
    const { clip } = this;
    clip.draw(byId("screen"), tick);
    byId("seek").value = tick;
    byId("tick").value = `${tick} / ${clip.last}`;
    const lines = clip.players.map(({ name, outcome }, seat) => {
      const ending = tick === clip.last ? `, ${outcome.toLowerCase()}` : "";
      const textContent = `${name}: score ${+clip.scores[seat].toFixed(2)}${ending}`;
      return Object.assign(document.createElement("bdi"), { textContent });
    });
    byId("scores").replaceChildren(...lines);
  },

  play() {
    let position = this.clip.tick % this.clip.last;
    let before;
    const frame = (now) => {
      position += (Math.min(now - (before ?? now), 250) / 1000) * this.clip.speed * byId("speed").value;
      before = now;
      const tick = Math.min(Math.floor(position), this.clip.last);
      if (tick !== this.clip.tick) this.show(tick);
      if (tick === this.clip.last) this.pause();
      else this.request = requestAnimationFrame(frame);
    };
    this.pause();
    this.request = requestAnimationFrame(frame);
    byId("toggle").textContent = "Pause";
  },

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    byId("toggle").textContent = "Play";
  },
};

byId("toggle").onclick = () => (player.request ? player.pause() : player.play());
byId("seek").oninput = (event) => {
  player.pause();
  player.show(event.target.valueAsNumber);
};
byId("player").onclose = () => player.pause();

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const { episode, phase, show } = button?.dataset ?? {};
  if (episode) player.open(episode);
  if (show) button.closest(".heat").dataset.show = show;
  if (phase) for (const part of document.querySelectorAll(".phase")) part.hidden = part.id !== `phase-${phase}`;
  if (show || phase) for (const choice of button.parentNode.children) choice.ariaPressed = choice === button;
});

for (const card of document.querySelectorAll(".gallery button")) {
  Clip.load(card.dataset.episode).then((clip) => clip.draw(card.querySelector("canvas"), clip.last >> 2));
}
