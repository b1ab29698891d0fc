// The learner's doubts, each with its document and the two readings to choose from.

import { byId, drawName, element, redraw, shortened } from "./dom.js";

/** `onOpen` is given a question, and `onAnswer` also the number of the reading that is right. */
export function showQuestions(session, open, { onOpen, onAnswer }) {
  const questions = session.state.questions.filter((question) => session.names.includes(question.field));
  const draw = (question) => {
    const reading = (values, chosen) =>
      element(
        "button",
        { title: "This is right", onclick: (event) => event.detail > 1 || onAnswer(question, chosen) },
        values.length ? element("code", {}, shortened(values.join(" · "), 80)) : "no value",
      );
    const canAnswer = question.document === open && question.readings.flat().length > 0;
    return element(
      "li.card.question",
      { "aria-current": question.document === open },
      element(
        "button.subject",
        { disabled: question.document === null, onclick: () => onOpen(question) },
        element("span.field", { hue: session.hueOf(question.field) }, question.field),
        drawName(question.name),
        element("span.doubt", { title: question.text }, question.text),
      ),
      canAnswer &&
        element("p.readings", {}, element("small", {}, "Which is right?"), question.readings.map(reading)),
    );
  };
  byId("asked").hidden = questions.length === 0;
  byId("question-count").textContent = questions.length;
  redraw(byId("questions"), [questions, open], () => questions.map(draw));
}
