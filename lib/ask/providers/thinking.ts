// Separates a model's thinking from what it says. Makers mark thinking in many ways, and it is never part of an answer.

const OPENS = String.raw`<(?:\w{1,20}:)?(?:think|thinking|thought)>|◁think▷|\[think\]|<\|(?:begin_of_thought|start_thinking)\|>|<\|channel\|?>(?:analysis|thought)`;
const CLOSES = String.raw`</(?:\w{1,20}:)?(?:think|thinking|thought)>|◁/think▷|\[/think\]|<\|(?:end_of_thought|end_thinking)\|>|<\|channel\|>final|<channel\|>|assistantfinal`;
const MARKER = new RegExp(`(${OPENS})|${CLOSES}`, "gi");
const CONTROL_TOKEN = /<\|[\w-]{1,30}\|>/g;

/** A block of thinking may lack either of its markers. Box and control tokens are dropped from both parts. */
export function splitThinking(text: string): { thought: string; said: string } {
  let thought = "";
  let said = "";
  let from = 0;
  let inside = false;
  for (const marker of text.matchAll(MARKER)) {
    const piece = text.slice(from, marker.index);
    const opens = marker[1] !== undefined;
    if (inside) thought += piece;
    else if (opens) said += piece;
    else {
      thought += said + piece;
      said = "";
    }
    from = marker.index + marker[0].length;
    inside = opens;
  }
  if (inside) thought += text.slice(from);
  else said += text.slice(from);
  return { thought: thought.replace(CONTROL_TOKEN, "").trim(), said: said.replace(CONTROL_TOKEN, "").trim() };
}
