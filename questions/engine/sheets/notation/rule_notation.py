"""An optimizer's lines in LaTeX, for the update from one step to the next."""

from dataclasses import dataclass

from questions.engine.descent.method import Method
from questions.engine.descent.optimizers import OPTIMIZERS
from questions.engine.descent.rules.rule import AGAIN
from questions.engine.expressions import (
    Multiply,
    Name,
    Negate,
    Power,
    children,
    name_to_latex,
    to_latex,
    walk,
)
from questions.engine.sheets.notation.notation import Notation


def line_letter(line: str) -> str:
    """A value that a later line replaces has a tilde."""
    return rf"\tilde{{{line_letter(line[:-1])}}}" if line.endswith(AGAIN) else name_to_latex(line)


def line_label(notation: Notation, line: str, weight: str, step: int) -> str:
    """The left side of a line of the rule, where it is worked for one weight."""
    if line.rstrip(AGAIN) == "w":
        return notation.at_step(line_letter(weight + line[1:]), step)
    return notation.of_weight(line_letter(line), weight, step)


@dataclass(frozen=True)
class RuleNotation:
    """`now` and `then` are the steps, such as "t" and "t+1"."""

    notation: Notation
    method: Method
    now: str = "t"
    then: str = "t+1"

    @property
    def whole(self) -> str:
        """What the rule's `w` is called."""
        weights = self.notation.model.shaped.weights
        return weights[0] if len(weights) == 1 else "theta"

    def letter(self, line: str, step: str) -> str:
        if line.rstrip(AGAIN) == "w":
            line = self.whole + line[1:]
        letter = line_letter(line)
        return (
            f"{letter}^{{({step})}}"
            if "_" in letter or self.notation.model.arrays
            else f"{letter}_{{{step}}}"
        )

    def symbols(self, line: str = "") -> dict[str, str]:
        """What each letter and term is written as in one line, or before any."""
        method, rule = self.method, self.method.rule
        found = {name: self.notation.setting(name) for name in ("lr", *method.settings)}
        found |= {"k": self.then, "t": self.now}
        found |= {name: self.letter(name, self.now) for name in ("w", "g", "H", *method.optimizer.state)}
        if method.rate_varies:
            found["lr"] += f"_{{{self.now}}}" if len(self.now) > 1 else f"_{self.now}"
        for each in rule.lines if line else ():
            if each.name == line:
                for letter, point in each.losses:
                    found[letter] = f"{self.notation.loss_letter}({point.latex(found)})"
                break
            found[each.name] = self.letter(each.name, self.then)
        return found

    def lines(self) -> list[str]:
        rule, start = self.method.rule, self.symbols()
        one = len(self.notation.model.weights) == 1
        loss = self.notation.loss_letter
        slope, bend = (f"{loss}'", f"{loss}''") if one else (rf"\nabla {loss}", rf"\nabla^2 {loss}")
        point = to_latex(rule.gradient_at, (), start)
        found = [f"{start['g']} = {slope}({point})"]
        if rule.uses("H"):
            found.append(f"{start['H']} = {bend}({point})")
        for line in rule.lines:
            symbols = self.symbols(line.name)
            parts = (part for part in walk(line.formula) if isinstance(part, Multiply | Negate | Power))
            if any(Name("k") in children(part)[: 1 if isinstance(part, Power) else None] for part in parts):
                symbols["k"] = f"({self.then})"
            found.append(f"{self.letter(line.name, self.then)} = {line.written.latex(symbols)}")
        return found

    def promised_fall(self) -> str:
        """How fast the loss falls as the step begins, for each unit of the rate."""
        symbols = self.symbols()
        g, one = symbols["g"], len(self.notation.model.weights) == 1
        if self.method.optimizer is OPTIMIZERS["gd"]:
            return f"{g}^2" if one else rf"\lVert {g} \rVert^2"
        step = f"{symbols['w']} - {self.letter('w', self.then)}"
        return rf"\frac{{{g} \cdot ({step})}}{{{symbols['lr']}}}"

    def armijo(self, share: str) -> str:
        """The condition that ends backtracking."""
        symbols, after = self.symbols(), self.letter("w", self.then)
        w, g, rate = symbols["w"], symbols["g"], symbols["lr"]
        loss = self.notation.loss_letter
        if self.method.optimizer is OPTIMIZERS["gd"]:
            return rf"{loss}({after}) \le {loss}({w}) - {share}\,{rate} {self.promised_fall()}"
        return rf"{loss}({after}) \le {loss}({w}) - {share}\,{g} \cdot ({w} - {after})"
