slug: against-the-gradient
title: Which way does descent move?
topics: [concepts, update-rule]
difficulty: easy
parameters:
  g: [-9, -7, -6, -4, -3, 3, 4, 6, 7, 9]
  w0: {from: -12, to: 12}
require: ["w0 != 0"]
prompt: At $w = {{ w0 }}$, the gradient of a loss is ${{ g }}$.
parts:
  - name: move
    ask: choice
    prompt: What does one small step of gradient descent do?
    options:
      - id: down-falls
        text: It lowers $w$, and the loss falls.
        correct: g > 0
        why: Descent moves against the gradient, so a positive gradient lowers $w$.
      - id: up-falls
        text: It raises $w$, and the loss falls.
        correct: g < 0
        why: Descent moves against the gradient, so a negative gradient raises $w$.
      - {id: down-rises, text: "It lowers $w$, and the loss rises.", correct: false, why: A small step goes downhill.}
      - {id: up-rises, text: "It raises $w$, and the loss rises.", correct: false, why: A small step goes downhill.}
