"""What the API takes and gives. Times are seconds from a programme's first frame."""

from __future__ import annotations

from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from newsface.corrections import Kind

Item = TypeVar("Item")
Id = Annotated[int, Field(ge=0, lt=2**63)]
Face = Annotated[int | None, Field(description="The appearance whose thumbnail shows them.")]


class Failure(BaseModel):
    detail: str


class Page(BaseModel, Generic[Item]):
    total: int
    items: list[Item]


class Overview(BaseModel):
    path: str
    programmes: int
    seconds: float
    channels: list[str]
    shows: list[str]


class Span(BaseModel):
    start: float
    end: float


class Evidence(BaseModel):
    source: Literal["banner", "caption", "link", "user"]
    time: float
    text: str
    reason: str = ""


class Candidate(BaseModel):
    name: str
    probability: float
    evidence: list[Evidence]


class Named(BaseModel):
    name: str | None = Field(description="The first candidate, where it is sure enough.")
    person: int | None
    role: str | None
    role_line: str | None
    confirmed: bool
    candidates: list[Candidate]
    face: Face


class Appearance(Named, Span):
    """A row of `newsface query`."""

    model_config = ConfigDict(extra="allow")

    id: int
    programme: int
    video: str
    channel: str | None
    show: str | None
    date: str | None
    story: int | None
    speaking: bool
    box: list[float] | None = Field(description="x, y, width and height, as shares of the frame.")
    text: str


class Results(BaseModel):
    items: list[Appearance]
    next: tuple[int, int] | None = Field(description="Give both as `after` for the next page.")


class Bar(BaseModel):
    period: str
    seconds: float
    analysed: float = Field(description="Seconds of news in the period, found or not.")


class Chart(BaseModel):
    unit: Literal["day", "month", "year"]
    bars: list[Bar]
    undated: float
    total: float
    estimated: bool = Field(description="From a sample of the matches; `exact` reads them all.")


class Someone(BaseModel):
    id: int
    name: str
    face: Face


class Heading(BaseModel):
    id: int
    video: str
    duration: float
    identifier: str | None
    title: str | None
    channel: str | None
    show: str | None
    date: str | None
    cues: list[str]


class ListedProgramme(Heading):
    named: int
    people: list[Someone]


class Story(Span):
    number: int


class Speaker(Named):
    number: int
    on_screen: float
    speaking: float


class Turn(Span):
    """An appearance, without what its speaker says of it."""

    id: int
    speaker: int
    track: int | None
    speaking: bool
    text: str


class Excerpt(Heading):
    path: str
    aspect: float | None
    appearances: list[Turn]


class Programme(Excerpt):
    notes: list[str]
    stories: list[Story]
    adverts: list[Span]
    speakers: list[Speaker]


class Track(BaseModel):
    track: int
    boxes: list[list[float]] = Field(description="Each is a time, x, y, width and height.")


class Playback(BaseModel):
    native: bool = Field(description="Browsers can play the file as it is.")
    piece_type: str
    piece_seconds: float
    pieces: int
    reachable: float | None = Field(description="How far a spliced stream has been indexed.")


class Card(Someone):
    airtime: float = Field(description="Seconds seen or heard.")
    role_line: str | None


class Companion(Card):
    stories: int


class RoleLine(BaseModel):
    text: str
    count: int
    first: str | None
    last: str | None


class Sighting(BaseModel):
    id: int
    programme: int
    start: float
    video: str
    date: str | None


class Person(Card):
    on_screen: float
    speaking_on_camera: float
    speaking_off_camera: float
    programmes: int
    confirmed: int
    role: str | None
    first: str | None
    last: str | None
    spellings: list[str]
    authorities: list[str]
    role_lines: list[RoleLine]
    faces: list[Sighting]
    companions: list[Companion]
    companions_from: int = Field(description="How many of their latest programmes were read.")


class Question(BaseModel):
    place: tuple[float, int, int] = Field(description="Give all three as `after` to skip it.")
    appearance: Appearance
    faces: list[int]
    names: list[str] = Field(description="Every candidate.")
    before: str | None
    after: str | None


class Queue(BaseModel):
    waiting: int
    more: bool = Field(description="Counting stopped at `waiting`.")
    question: Question | None


class NewCorrection(BaseModel):
    """As `newsface correct` takes it."""

    kind: Kind
    target: Id = Field(description="An appearance or, for merge and authority, a person.")
    values: list[Id | str] = []


class Correction(BaseModel):
    id: int
    made: str
    kind: Kind
    summary: str
    undone: str | None
    programme: int | None
    time: float | None
    person: int | None


class NewPlace(BaseModel):
    path: str = Field(pattern=r"^[^\x00]+$", description="On the machine that serves the archive.")


class NewJob(BaseModel):
    kind: Literal["train", "label"] = Field(
        description="`train` goes on to relabel, if its model is put in use."
    )


class Job(BaseModel):
    state: Literal["running", "done", "failed"] = "running"
    step: str = ""
    task: str = ""
    share: float = 0.0
    messages: list[str] = []
