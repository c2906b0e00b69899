"""The competition file: its keys, and messages for the mistakes that can be made in it."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn, get_args

import yaml
from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from gvgai.clocks import Clocks
from gvgai.competition.rules import Limits, Rules
from gvgai.errors import UserError
from gvgai.results import MAX_TICKS
from gvgai.vgdl.diagnostics import Diagnostic, suggestion

Key = tuple[str | int, ...]
PhaseName = Literal["training", "validation", "test"]
PHASES: tuple[PhaseName, ...] = get_args(PhaseName)
MAX_FILE_BYTES = 2**20


def _as_list(value: Any) -> Any:
    if isinstance(value, str) and ", " in value and "=" not in value:
        raise ValueError(f"Put a list in square brackets: [{value}]")
    return value if isinstance(value, list) else [value]


def _level(value: Any) -> int | str:
    if isinstance(value, str) and value.strip().isdecimal():
        value = int(value)
    if (
        isinstance(value, bool)
        or not isinstance(value, int | str)
        or re.fullmatch(r"[\d\s,.-]*[,.\s-][\d\s,.-]*|all", str(value))
    ):
        raise ValueError(
            "A level is a number from 0, or a file. List them as in [0, 1, 2], or leave the key out for all"
        )
    return value


Text = Annotated[str, Field(min_length=1)]
Levels = Annotated[
    list[Annotated[int | str, BeforeValidator(_level)]], BeforeValidator(_as_list), Field(min_length=1)
]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_slips(cls, value: Any, info: ValidationInfo) -> Any:
        if value is None:
            raise ValueError("This is empty. Give it a value, or remove it")
        if isinstance(value, bool) and info.field_name not in ("secret", "trusted", "forward_model"):
            raise ValueError(
                f"This cannot be {str(value).lower()}, which is also how YAML reads yes, no, on and off"
            )
        return value


class GameItem(_Section):
    game: Text
    name: Text | None = None
    levels: Levels | None = None
    parameters: dict[str, bool | int | float] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"game": value}


class ControllerItem(_Section):
    controller: Text = Field(validation_alias=AliasChoices("controller", "path"))
    name: Text | None = None
    options: dict[str, JsonValue] = {}
    trusted: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return {"controller": value}
        if len(value) == 1 and not value.keys() & {"path", *cls.model_fields}:  # `mcts: {depth: 20}`
            ((controller, options),) = value.items()
            return {"controller": controller, "options": options or {}}
        return value


Games = Annotated[list[GameItem], BeforeValidator(_as_list), Field(min_length=1)]


class PhaseSection(_Section):
    games: Games
    levels: Levels | None = None
    repetitions: PositiveInt | None = None
    secret: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_games(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"games": value}


class ClocksSection(_Section):
    construct_ms: PositiveFloat = Clocks.construct_ms
    act_ms: PositiveFloat = Clocks.act_ms
    grace_ms: NonNegativeFloat = Clocks.grace_ms
    result_ms: PositiveFloat = Clocks.result_ms
    advances: PositiveInt | None = None


class LimitsSection(_Section):
    load_seconds: PositiveFloat = Limits.load_seconds
    practice_seconds: PositiveFloat = Limits.practice_seconds
    sleep_ms: PositiveFloat = Limits.sleep_ms
    memory_mb: int = Field(
        default=Limits.memory_mb, ge=256, le=2**30
    )  # the engine alone takes most of the least
    scratch_mb: int = Field(default=Limits.scratch_mb, ge=1, le=2**30)
    log_kb: int = Field(default=Limits.log_kb, ge=0, le=2**16)


class Settings(_Section):
    name: Text | None = None
    controllers: Annotated[list[ControllerItem], BeforeValidator(_as_list), Field(min_length=1)]
    games: Games | None = None
    phases: Annotated[dict[PhaseName, PhaseSection], Field(min_length=1)] | None = None
    levels: Levels | None = None
    repetitions: PositiveInt = 1
    secret: bool | None = None
    seed: int | None = None
    max_ticks: int = Field(default=MAX_TICKS, ge=1, le=10**6)
    clocks: ClocksSection = ClocksSection()
    limits: LimitsSection = LimitsSection()
    forward_model: bool = True
    trusted: bool = False
    readable: Annotated[list[Text], BeforeValidator(_as_list)] = []

    @property
    def rules(self) -> Rules:
        return Rules(
            Clocks(**dict(self.clocks)), Limits(**dict(self.limits)), self.max_ticks, self.forward_model
        )


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number, as YAML 1.2 does. To PyYAML it is text."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), list("-+.0123456789")
)


class CompetitionFile:
    """A file whose keys have been checked, and which can point at the line of any of them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = path.parent
        self._lines: dict[Key, int] = {}
        try:
            self.settings = Settings.model_validate(self._read())
        except ValidationError as invalid:
            # A misspelt key is the likely cause of a missing one, so it comes first.
            errors = sorted(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            raise UserError(
                "\n".join(self._at(error["loc"], _explain(error)) for error in errors[:10])
            ) from None
        if self.settings.games and self.settings.phases:
            self.refuse(
                ("games",), "With phases, each phase names its own games. Move this into one of them."
            )
        if not self.settings.games and not self.settings.phases:
            self.refuse(("games",), "This key is missing. Add, for example, `games: training`.")

    def refuse(self, key: Key, message: str) -> NoReturn:
        first, *rest = message.split("\n")
        raise UserError("\n".join([self._at(key, first), *rest]))

    def _at(self, key: Key, message: str) -> str:
        known = max((key[:n] for n in range(len(key) + 1) if key[:n] in self._lines), key=len, default=())
        names = ".".join(
            part for part in key if isinstance(part, str) and part not in ("[key]", "game", "controller")
        )
        return str(Diagnostic(str(self.path), self._lines.get(known, 0), f"{names}: {message}"))

    def _read(self) -> Any:
        try:
            with self.path.open("rb") as file:
                if len(text := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
                    raise UserError(f"{self.path} is too large for a competition file: the limit is 1 MB.")
            self._index((), yaml.compose(text, yaml.SafeLoader))
            content = yaml.load(text, _Loader)
        except OSError as error:
            raise UserError(f"Cannot read the competition file {self.path}: {error.strerror}.") from None
        except yaml.MarkedYAMLError as error:
            raise UserError(_explain_syntax(self.path, error)) from None
        except yaml.YAMLError as error:
            raise UserError(f"{self.path} is not text in UTF-8. Save it as that. ({error})") from None
        except (ValueError, RecursionError) as error:
            raise UserError(f"{self.path} is not valid YAML: {error}.") from None
        if not isinstance(content, dict):
            raise UserError(
                f"{self.path} should be lines of `key: value`, with a space after the colon, such as\n"
                "    games: training\n    controllers: [random, mcts, entries/ada.py]"
            )
        return content

    def _index(self, key: Key, node: yaml.Node | None) -> None:
        if len(self._lines) > 100_000:
            raise ValueError("its aliases expand to too much")
        if isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                self._lines[*key, index] = item.start_mark.line + 1
                self._index((*key, index), item)
        elif isinstance(node, yaml.MappingNode):
            for name, value in node.value:
                earlier = self._lines.get(inner := (*key, str(name.value)))
                self._lines[inner] = name.start_mark.line + 1
                if earlier:  # YAML would silently keep the last
                    self.refuse(inner, f"This key is also on line {earlier}. Keep one of the two.")
                self._index(inner, value)


_OTHER_WORDS = {
    **dict.fromkeys(("entries", "entrants", "agents", "players", "submissions"), "controllers"),
    **dict.fromkeys(("repeats", "runs", "episodes", "plays"), "repetitions"),
    "title": "name",
}


def _explain(error: ErrorDetails) -> str:
    key, given, kind = error["loc"], error["input"], error["type"]
    word = str(key[-1])
    if kind == "extra_forbidden":
        valid = list(_section_at(key[:-1]).model_fields)
        if word in ("jobs", "out", "scheduler"):
            return f"This belongs on the command line, as --{word}."
        for name, section in (("clocks", Clocks), ("limits", Limits)):
            if key[0] != name and word in (field.name for field in fields(section)) and word != "enforced":
                return f"This key belongs under `{name}:`, indented."
        hint = suggestion(_OTHER_WORDS.get(word, word), valid)
        if "options" in valid and not hint:
            hint = f" An option goes under `options:`, as in `options: {{{word}: {given}}}`."
        return f"There is no such key.{hint} The keys here are: {', '.join(valid)}."
    if kind == "missing":
        examples = {
            "controllers": "[random, mcts]",
            "games": "training",
            "controller": "mcts",
            "game": "maze.txt",
        }
        return f"The key {word} is missing. Add, for example, `{word}: {examples[word]}`."
    if kind == "literal_error":
        return f"There is no such phase.{suggestion(str(given), PHASES)} The phases: {', '.join(PHASES)}."
    if kind == "value_error":
        return error["msg"].removeprefix("Value error, ") + "."
    if given is None or kind == "too_short":
        return "This is empty. Give it a value, or remove it."
    if kind in ("model_type", "dict_type"):
        example = {"clocks": "act_ms: 40", "limits": "memory_mb: 2048", "phases": "test: {games: test}"}
        inner = example.get(word, "depth: 20")
        return f"This takes keys of its own, as in `{word}: {{{inner}}}`, not {given!r:.80}."
    wanted = {
        "int": "be a whole number",
        "float": "be a number, with no unit",
        "bool": "be true or false",
        "string": "be text, in quotes if need be",
    }.get(kind.partition("_")[0], error["msg"].removeprefix("Input should "))
    return f"This should {wanted}, not {given!r:.80}."


def _section_at(key: Key) -> type[BaseModel]:
    if "games" in key:
        return GameItem
    sections: dict[str, type[BaseModel]] = {
        "controllers": ControllerItem,
        "phases": PhaseSection,
        "clocks": ClocksSection,
        "limits": LimitsSection,
    }
    return sections[str(key[0])] if key else Settings


def _explain_syntax(path: Path, error: yaml.MarkedYAMLError) -> str:
    mark, problem = error.problem_mark, str(error.problem)
    if "'\\t'" in problem:
        hint = "Use spaces, not tabs."
    elif "'`'" in problem:
        hint = "Remove the Markdown fence."
    elif "\xa0".encode() in path.read_bytes():
        hint = "The file has no-break spaces, as text copied from a page often does. Make them plain spaces."
    elif "escape" in problem:
        hint = "Write paths with / or in single quotes."
    else:
        hint = (
            "Check the indentation, brackets and quotes here and just above; quote any value with `: ` in it."
        )
    return str(
        Diagnostic(str(path), mark.line + 1 if mark else 0, f"This is not valid YAML: {problem}. {hint}")
    )
