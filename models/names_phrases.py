"""Invented lines of a newscast, for wording that the training text has too little of."""

# N: a full name, F: a first name, S: a surname, P: a place, T: a title,
# X: a name that is no person's
PHRASES = """
    N, NBC News, P. | In P, N, Fox News. | N, CBS News, the White House. | N, BBC News, P.
    Reporting from P, I'm N. | Live in P, N, Channel 7 Eyewitness News. | N, News 12.
    N has the story. | N reports. | N has more from P. | ABC's N is in P tonight.
    Our correspondent N begins our coverage. | Here's N. | N is live at the courthouse. F?
    Good evening, I'm N. | And I'm N, in for N. | I'm N. Thanks for watching. | My name is N.
    Thanks, F. | F, thank you. | Back to you, F. | F, back to you. | Good morning, F and F.
    All right, F. | That's right, F. | F, what can you tell us? | Well, F, it is too early to say.
    N, thanks very much. | N reporting. | N in P, thank you. | N and N, thank you both.
    Joining us now is N. | With me are N and N. | N joins us from P.
    Meteorologist N has the forecast.
    T S says it will not happen again. | We asked T S. | T S, how do you answer that?
    What do you say to that, T S? | T N spoke today. | That was the word from T S's office.
    S says she will appeal. | S was arrested on Friday. | Police say S fled on foot. | S denies it.
    According to S, nobody was hurt. | S has lived here for years. | Neighbor N heard the blast.
    34-year-old N of P is charged. | N runs a bakery in P. | For N, it is personal.
    Hurricane X is nearing P. | Tropical Storm X has weakened. | They met at Camp X.
    It happened on X Street. | X Avenue is closed. | Students at X High School went home.
    X County deputies are searching. | The X River is rising. | He was taken to X Memorial Hospital.
    The fire near Lake X is out. | Soldiers from Fort X are back. | She teaches at X University.
    Here in X, Ohio, it is quiet. | They drove from X, Texas, to St. X.
    On Wall Street the Dow Jones Industrial Average rose. | It began just before dawn.
    Crowds came out on New Year's Eve. | Crews fought the blaze until dawn on Christmas Eve.
"""
TITLES = """
    Mr. Mr. Mr. Mrs. Ms. Dr. Dr. Senator Sen. Mayor Governor Gov. Congressman Congresswoman Judge
    Justice Sheriff Chief Officer Sergeant Captain Colonel Col. General Gen. Admiral Professor
    Secretary Ambassador President Reverend Councilman Commissioner Director Coach Detective
"""
