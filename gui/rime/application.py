"""One application's composition: its requests go to a Field, and the views go back as replies."""

from dataclasses import replace

from gui.key_names import RELEASE, ModifierTap, may_leave_field, name_of_keysym
from gui.modifiers import follow_modifiers
from gui.rime.protocol import Reply
from gui.wording import captions, tip_of
from imelm.composer.session import Field, Session
from imelm.composer.view import View
from imelm.translation import NO_NOTICE

_NEAR_CARET = 10  # characters on each side


class Application:
    def __init__(self, session: Session) -> None:
        self.field, self._tap = Field(session), ModifierTap()
        self._view = View()  # its notice stays up until the next key
        self._commit = ""

    def answer(self, request: list[str]) -> Reply:
        """Raises `ValueError` if the request is malformed."""
        field, handled = self.field, True
        match request:
            case ["key", keysym, state]:
                handled = self._press(int(keysym), int(state))
            case ["select", place]:
                self._take(field.select(int(place)))
            case ["highlight", place]:
                self._highlight(int(place))
            case ["switch", name, "0" | "1" as state] if name in self._switches():
                if self._switches()[name] != (state == "1"):
                    self._toggle(name)
            case ["reset"]:
                self._start_over()
            case _:
                raise ValueError
        commit, self._commit = self._commit, ""
        return [("handled", handled), ("commit", commit), *self._shown()]

    def _start_over(self) -> None:
        """With a new Field, since a used one holds megabytes, and Rime keeps a session for every window."""
        used, self.field, self._view = self.field, Field(self.field.session), View()
        self.field.english, self.field.caps_lock = used.english, used.caps_lock
        self._tap.interrupt()

    def _take(self, view: View) -> bool:
        """Says whether the key was handled."""
        self._commit += view.commit
        self._view = view if view.notice or not self._view.notice else replace(view, notice=self._view.notice)
        return view.handled

    def _press(self, keysym: int, state: int) -> bool:
        field = self.field
        for view in follow_modifiers(field, self._tap, keysym, state):
            self._take(view)
        if state & RELEASE or not (name := name_of_keysym(keysym, state)):
            return False
        if self._view.notice:
            self._view = replace(self._view, notice=NO_NOTICE)
        handled = self._take(field.press(name))
        if not handled and may_leave_field(name):
            self._take(field.set_context(""))
        return handled

    def _highlight(self, place: int) -> None:
        if not 0 <= place < len(self._view.candidates):
            self._take(self.field.run("previous_page" if place < 0 else "next_page"))
            return
        steps = place - self._view.highlight
        for _ in range(abs(steps)):
            self._take(self.field.run("previous_candidate" if steps < 0 else "next_candidate"))

    def _switches(self) -> dict[str, bool]:
        """Under the names of the schema's options."""
        session, settings = self.field.session, self.field.session.settings
        return {
            "ascii_mode": self.field.english,
            "traditional": settings.script != "simplified",
            "full_width": settings.full_width,
            "ascii_punct": not settings.chinese_punctuation,
            "private": session.private,
        }

    def _toggle(self, switch: str) -> None:
        session, settings = self.field.session, self.field.session.settings
        if switch == "ascii_mode":
            self._take(self.field.run("switch_language"))
        elif switch == "private":
            session.private = not session.private
        elif switch == "full_width":
            session.change(full_width=not settings.full_width)
        elif switch == "ascii_punct":
            session.change(chinese_punctuation=not settings.chinese_punctuation)
        elif settings.script == "simplified":
            session.change(script=settings.other_script)
        else:
            session.change(script="simplified", other_script=settings.script)
        self._take(self.field.view)

    def _shown(self) -> Reply:
        view, settings = self._view, self.field.session.settings
        reply: Reply = [("typed", view.typed), ("caret", _bytes_before(view.typed, view.typed_caret))]
        if view.focus:
            start, end = (_bytes_before(view.sentence, index) for index in view.focus)
            reply += [("sentence", view.sentence), ("focus_start", start), ("focus_end", end)]
        for place, (text, marks, note) in enumerate(captions(view)):
            if place == 0 and not note:  # Rime cannot mark characters, so the doubtful ones are named
                note = "".join(f"({text[start:end]}?)" for start, end in marks if end - start < len(text))
            if place and marks and place == view.highlight:  # whole, since some front ends show it in the field
                text = view.candidates[place].text
            reply += [("candidate", text), ("note", note)]
        reply += [("label", label) for label in view.labels[: len(view.candidates)]]
        reply += [("highlight", view.highlight), ("page", view.page), ("more_pages", view.more_pages)]
        tip = tip_of(view, settings) or _letters_at_caret(view)
        return [*reply, ("page_size", settings.page_size), ("tip", tip), *self._switches().items()]


def _bytes_before(text: str, index: int) -> int:
    return len(text[:index].encode())


def _letters_at_caret(view: View) -> str:
    """While mending, the sentence takes the preedit's place, and yet a key is typed at the caret."""
    before, after = view.preedit[: view.caret], view.preedit[view.caret :]
    return f"  {before[-_NEAR_CARET:]}|{after[:_NEAR_CARET]}" if view.focus and after else ""
