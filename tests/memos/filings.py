"""Small filings of invented companies, as sketches."""

COVER = """
    FORM 10-K
    For the fiscal year ended December 31, {year}

    {company}
    (Exact name of registrant as specified in its charter)
    """

REVIEW = """
    We employed approximately 41,300 full- and part-time employees at December 31, 2023.

    In March 2023 we agreed to acquire Lumen Glass for $47.25 per share in cash.

    Our order backlog was $6.4 billion at December 31, 2023.

    Tape and Glue Systems (TGS) opened a new plant.

    Management believes that demand will remain firm in the coming year.


    Net sales by segment

    (in millions)                       2023        2022
    Tape and Glue Systems            $ 5,214     $ 4,871
    Optical Films                      3,206       2,619
    Total net sales                  $ 8,420     $ 7,490


    Reconciliation of operating income to adjusted operating income

    (in millions)                       2023        2022
    Operating income                 $ 1,347     $ 1,086
    Restructuring charges                118          64
    Adjusted operating income        $ 1,465     $ 1,150
    """

INCOME = """
    Consolidated Statements of Income

    (in millions, except per share amounts)            Years ended December 31,
                                                          2023        2022        2021
    Net sales                                          $ 8,420     $ 7,490     $ 7,112
    Cost of sales                                        5,136       4,644       4,380
    Gross profit                                         3,284       2,846       2,732
    Selling, general and administrative expenses         1,423       1,289       1,236
    Research and development expenses                      514         471         455
    Operating income                                     1,347       1,086       1,041
    Interest expense                                       173         149         152
    Income before income taxes                           1,174         937         889
    Provision for income taxes                             248         207         196
    Net income                                             926         730         693
    Net income attributable to noncontrolling interest      14           9           8
    Net income attributable to Acme                      $ 912       $ 721       $ 685
    Earnings per share:
      Basic                                             $ 3.11      $ 2.44      $ 2.30
      Diluted                                           $ 3.04      $ 2.39      $ 2.26
    Dividends declared per share                        $ 1.08      $ 0.96      $ 0.92
    """

BALANCE = """
    Consolidated Balance Sheets

    (in millions)                                              December 31,
                                                             2023        2022
    Current assets:
      Cash and cash equivalents                             $ 764       $ 851
      Receivables, net of allowances of $31 and $28         1,238       1,102
      Inventories                                           1,459       1,317
      Total current assets                                  3,461       3,270
    Property and equipment                                  9,873       9,045
    Property and equipment, net                             5,629       5,188
    Total assets                                          $ 9,090     $ 8,458
    Current liabilities:
      Accounts payable                                    $ 1,384     $ 1,296
      Term debt                                               412         655
      Total current liabilities                             1,796       1,951
    Non-current liabilities:
      Term debt                                             2,947       2,731
    Total liabilities                                       4,743       4,682
    Total shareholders' equity                            $ 4,347     $ 3,776
    """

CASH_FLOWS = """
    Consolidated Statements of Cash Flows

    (in millions)                                      Years ended December 31,
                                                             2023        2022
    Depreciation and amortization                           $ 387       $ 362
    Changes in operating assets and liabilities:
      Inventories                                           (142)        (96)
      Net cash provided by/(used in) operating activities   1,568       1,274
    Purchases of property and equipment                     (828)       (703)
    Dividends paid                                          (317)       (284)
    Repurchases of common stock                             (239)       (425)
    """

INVESTEE = """
    Summarized information of our investee

    (in millions)                       2023        2022
    Net sales                          $ 613       $ 577
    Gross profit                         188         169
    """

ACME = [
    COVER.format(year=2023, company="Acme Corporation"),
    REVIEW,
    INCOME,
    BALANCE,
    CASH_FLOWS,
    INVESTEE,
]

ZENITH = [
    COVER.format(year=2023, company="Zenith Holdings, Inc."),
    """
    Consolidated Statements of Operations

    (in millions, except per share amounts)            Years ended December 31,
                                                          2023        2022
    Revenue                                            $ 2,915     $ 3,260
    Operating loss                                       (188)        (57)
    Net loss                                           $ (243)      $ (94)
    Diluted net loss per share                        $ (1.37)    $ (0.53)
    """,
]

ACME_QUARTER = [
    """
    FORM 10-Q
    For the quarterly period ended June 30, 2024

    Acme Corporation
    (Exact name of registrant as specified in its charter)
    """,
    """
    Condensed Consolidated Statements of Income

    (in millions)           «Three Months Ended June 30,»      «Six Months Ended June 30,»
                                  2024          2023                2024          2023
    Net sales                  $ 2,318       $ 2,071             $ 4,502       $ 4,066
    Net income                   $ 261         $ 224               $ 497         $ 431
    """,
]

PAPER = [
    """
    We train each model for 35 epochs with a batch size of 256.

    Model                  Birds       Cars
    Baseline                61.4       70.2
    Sieve                   73.9       78.5
    Baseline + Sieve        75.6       80.1

    Table 1: Accuracy of Sieve on two test sets.
    """
]

CARRIER = [
    COVER.format(year=2023, company="Northern Express Company"),
    """
    Consolidated Statements of Income

    (in millions)                                      Years ended December 31,
                                                          2023        2022
    Revenues                                           $ 9,310     $ 8,720
    Operating income                                     1,640       1,515
    """,
    """
    Revenues by segment

    (in millions)                       2023        2022
    Mobile                           $ 6,150     $ 5,830
    New Growth Businesses              3,160       2,890
    Total revenues                   $ 9,310     $ 8,720


    Operating income by segment

    (in millions)                       2023        2022
    Mobile                           $ 1,290     $ 1,205
    New Growth Businesses                570         495
    Total segment operating income   $ 1,860     $ 1,700
    """,
    """
    The tax rate increased to 24.6% in 2023 compared to 22.9% in 2022.

    Storms negatively impacted revenue growth by 1.5 percentage points in 2023.

    In 2023 we recorded a write-down of $52 million on spare handsets.

    Organic revenue growth was 4% in 2023.

    Constant currency revenue growth was 5% in 2023.

    We expect organic revenue to increase 1 to 2 percent in 2024.
    """,
    """
    Revenues and operating statistics

    (dollars in millions)               2023        2022
    Roaming revenues                   $ 412       $ 388
    Connections ('000):
      Postpaid                        21,856      21,543
      Prepaid                          2,664       3,852
    Total wireless                    24,520      25,395
    Broadband lines                    6,740       6,541
    """,
]
