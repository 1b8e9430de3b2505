"""Tables in many house styles, each with claims that hold and claims that must not be found.

A claim that holds is `(claim, row label, column header)`.
"""

from typing import NamedTuple


class Statement(NamedTuple):
    pages: list[str]
    true: list[tuple[str, str, str]]
    false: list[str]


CASH_FLOWS = """
    The company makes tape and glue, and sells both of them in more than seventy countries.


    Statement of Cash Flows

    (Millions of dollars)                   2018         2017
    Operating activities
      Net income                           5,363        4,869
      Depreciation                         1,488        1,544
    Investing activities
      Acquisitions                            13      (2,023)
      Purchases of plant                 (1,577)      (1,373)
      Sales of plant                         262           49
    """

STATEMENTS = {
    "shares in thousands": Statement(
        [
            """
                           «CONSOLIDATED STATEMENTS OF OPERATIONS»
            «(In millions, except shares which are reflected in thousands and per share amounts)»

                                                              «Years ended»
                                                   September 30,    September 24,
                                                       «2023»           «2022»
            Net sales:
              Products                             $     298,085    $     316,199
              Services                                    85,200           78,129
            Cost of sales:
              Products                                   189,282          201,471
              Services                                    24,855           22,075
            Net income                             $      96,995    $      99,803
            Earnings per share:
              Basic                                $        6.16    $        6.15
              Diluted                              $        6.13    $        6.11
            Shares used in computing earnings per share:
              Basic                                   15,744,231       16,215,963
              Diluted                                 15,812,547       16,325,819
            """
        ],
        [
            ("$85.2 billion", "Net sales: Services", "Years ended September 30, 2023"),
            ("$201.5bn", "Cost of sales: Products", "Years ended September 24, 2022"),
            ("$6.13", "Earnings per share: Diluted", "Years ended September 30, 2023"),
            (
                "15.7 billion",
                "Shares used in computing earnings per share: Basic",
                "Years ended September 30, 2023",
            ),
        ],
        ["$6.13 million", "15.7 trillion", "$15.7 billion", "$85.2 million", "€85.2 billion"],
    ),
    "units under the years": Statement(
        [
            """
            Group income statement

                                                  Notes        2023        2022
                                                               «£m»        «£m»
            Revenue                                   2      65,762      61,344
            Cost of sales                                  (62,034)    (56,750)
            Finance costs                            14       (618)       (551)
            Profit for the year                                 744       1,483

            Basic earnings per share                  9      10.05p      19.34p
            Dividend (pence)                          8        10.9        11.4
            """
        ],
        [
            ("£65.8bn", "Revenue", "2023"),
            ("-£551 million", "Finance costs", "2022"),
            ("10.05p", "Basic earnings per share", "2023"),
            ("10.9 pence", "Dividend (pence)", "2023"),
        ],
        ["£14 million", "14 million", "$65.8bn", "£10.05 million", "£10.9 million"],
    ),
    "german": Statement(
        [
            """
            Kennzahlen des Konzerns

            in Mio. €                              2023        2022    Veränderung in %
            Umsatzerlöse                        1.577,5     1.402,0                12,5
            Materialaufwand                      -812,4      -790,1                 2,8
            Bilanzsumme                           4.870       4.455                 9,3
            Ergebnis je Aktie (in €)               3,04        2,40                26,7
            EBIT-Marge in %                         8,4         7,9
            Mitarbeiter                          12.345      11.980                 3,0
            """
        ],
        [
            ("1.577,5 Mio.", "Umsatzerlöse", "2023"),
            ("€1.58 billion", "Umsatzerlöse", "2023"),
            ("€4.87bn", "Bilanzsumme", "2023"),
            ("-790,1 Mio. €", "Materialaufwand", "2022"),
            ("12.5%", "Umsatzerlöse", "Veränderung in %"),
            ("8.4%", "EBIT-Marge in %", "2023"),
            ("€3.04", "Ergebnis je Aktie (in €)", "2023"),
            ("12,345", "Mitarbeiter", "2023"),
        ],
        ["€4.87 million", "€12.5 million", "€3.04 million", "12.3 billion", "577,5", "8.4 million"],
    ),
    "spaces between thousands": Statement(
        [
            """
            Compte de résultat

            (en millions d'euros)                  2023         2022
            Chiffre d'affaires                   86 153       79 184
            Coût des ventes                    (26 876)     (24 988)
            Impôts                                (673)        (362)
            Résultat par action (en euros)        30,34        28,05
            """
        ],
        [
            ("€86.2bn", "Chiffre d'affaires", "2023"),
            ("-€24,988m", "Coût des ventes", "2022"),
            ("€30.34", "Résultat par action (en euros)", "2023"),
        ],
        ["153", "€86 million", "€30.34 million"],
    ),
    "three noughts": Statement(
        [
            """
            Statement of financial position

                                                   2024         2023
                                                  $'000        $'000
            Cash and cash equivalents            12,406        9,881
            Trade receivables                     3,117            —
            Provisions                             450-         310-
            Net assets                           15,073        9,571
            """
        ],
        [
            ("$12.4 million", "Cash and cash equivalents", "2024"),
            ("$9,571,000", "Net assets", "2023"),
            ("-$450k", "Provisions", "2024"),
        ],
        ["$12.4 billion", "$12.4 thousand"],
    ),
    "ratios among amounts": Statement(
        [
            """
            Selected data
            (dollars in thousands, except per share and store data)

                                                           2023          2022     Change
            Revenue                                 $ 9,871,649   $ 8,634,652      14.3%
            Gross margin                                  26.2%         23.9%
            Net income                                1,228,737       899,101       36.7
            Diluted EPS                                   44.34         32.04       38.4
            Book value per common share                     112            85       31.8
            Stores open at year end                       3,437         3,187        7.8
            Debt to equity                                 1.4x          1.6x
            Current ratio                                   2.3           2.1
            Days sales outstanding                           41            46
            Square footage                              950,000       870,000
            Total assets                              8,044,362     6,927,504       16.1
            """
        ],
        [
            ("$9.87 billion", "Revenue", "2023"),
            ("$899 million", "Net income", "2022"),
            ("36.7%", "Net income", "Change"),
            ("23.9%", "Gross margin", "2022"),
            ("$112", "Book value per common share", "2023"),
            ("$8.04 billion", "Total assets", "2023"),
        ],
        [
            *("$44,340", "$112,000", "3.4 million", "$36,700", "$1,400", "$2,300", "$41,000"),
            "$950 million",
        ],
    ),
    "stacked headers": Statement(
        [
            """
            Segment results (in millions)

                                 «Three Months Ended»         «Six Months Ended»
                                      «June 30,»                  «June 30,»
                                    2024        2023           2024        2023
            Americas           $   4,101   $   3,902      $   8,003   $   7,704
            Europe, the Middle East
              and Africa           2,205       2,106          4,307       4,108
            Total              $   6,306   $   6,008      $  12,310   $  11,812
            """
        ],
        [
            ("$3,902 million", "Americas", "Three Months Ended June 30, 2023"),
            (
                "$4,307 million",
                "Europe, the Middle East and Africa",
                "Six Months Ended June 30, 2024",
            ),
        ],
        [],
    ),
    "one heading over three pairs": Statement(
        [
            """
                                          «Fair value measured as»
                               «Level 1»         «Level 2»          «Level 3»
            (Millions)       2018     2017     2018     2017      2018     2017
            Equities        $ 356    $ 465    $ 101    $ 102     $ 103    $ 104
            Bonds             201      202      203      204       205      206
            """
        ],
        [("$205 million", "Bonds", "Fair value measured as Level 3 2018")],
        [],
    ),
    "a scale for each column": Statement(
        [
            """
            Table 3. Countries compared

                            Population        GDP         Exports        Area
            Country         (millions)      (US$ bn)    (% of GDP)     (sq km)
            Norway                 5.5         485.5          47.2     385,207
            Portugal              10.4         287.1          47.4      92,212
            """
        ],
        [
            ("5.5 million", "Norway", "Population"),
            ("$287.1 billion", "Portugal", "GDP"),
            ("47.2%", "Norway", "Exports (% of GDP)"),
            ("92212", "Portugal", "Area (sq km)"),
        ],
        ["$5.5 million", "287.1 million", "92.2 billion", "5.5%"],
    ),
    "unit line below": Statement(
        [
            """
            Spending by agency

                                     2021        2022
            Transport               1,204       1,577
            Health                  3,310       3,480

            Note: All figures are in millions of dollars.
            """
        ],
        [("$1.58 billion", "Transport", "2022")],
        [],
    ),
    "unit in the sentence before": Statement(
        [
            """
            We lease offices in twelve countries, and paid $40 million to end two leases early.
            The payments that remain are as follows (in thousands):

            2025                                        $   18,204
            2026                                            15,377
            Thereafter                                      41,950

            The company also owns land, which it holds at cost and does not plan to sell at all.
            The plots are these:

                                      Acres          Cost
            North field                 120     $ 480,000
            South field                  75       310,000
            """
        ],
        [("$15.4 million", "2026", None), ("$310,000", "South field", "Cost")],
        ["$310 million", "$15.4 billion", "120 thousand", "$2 million"],
    ),
    "continued on the next page": Statement(
        [
            """
            Balance sheet
            (In thousands)
                                             2024         2023
            Cash                         $ 12,406      $ 9,881
            Receivables                     3,117        2,950
            """,
            """
            Payables                        7,345        6,120
            Long-term debt                 21,500       23,000
            """,
        ],
        [("$21.5 million", "Long-term debt", "2024")],
        ["$21.5 thousand"],
    ),
    "a rule for the whole report": Statement(
        [
            """
            Notes to the accounts

            Tabular dollars are in millions, except per share amounts. We round all of them.
            """,
            """
            Inventories are valued at the lower of cost and the price that they would fetch.

                                             2024         2023
            Raw materials                 $ 2,388      $ 2,366
            Finished goods                  2,842        2,742
            """,
        ],
        [("$2.84 billion", "Finished goods", "2024")],
        ["$2.84 thousand"],
    ),
    "shares outside the exception": Statement(
        [
            """
            (Amounts in millions, except per share amounts)        2018        2017
            Net income                                          $ 5,349     $ 4,858
            Weighted average shares outstanding                   588.5       597.5
            Dilution from stock-based plans                        13.5        15.2
            Diluted shares                                        602.0       612.7
            Dividends paid per share                               5.44        4.70
            """
        ],
        [("13.5 million", "Dilution from stock-based plans", "2018")],
        ["$588.5 million", "$13.5 million", "$5.44 million"],
    ),
    "rows of words and figures": Statement(
        [
            """
            Debt (in millions)

            Instrument            Maturity        Rate       Principal    Status
            Term loan             March 2027      5.25%        $   750    Secured
            Senior notes          June 2031       3.10%          1,250    Unsecured
            Revolver              2026            n/a               80    Undrawn
            """
        ],
        [("$1.25 billion", "Senior notes", "Principal")],
        ["$2.03 billion", "$2,026 million"],
    ),
    "fiscal years and quarters": Statement(
        [
            """
            ($ in billions)          Q1 FY24     Q4 FY23     2022/23     FY 2021
            Revenue                     56.5        56.2       211.9       168.1
            Operating margin (%)        47.6        43.2        41.8        41.6
            Headcount (thousands)        221         220         219         181
            """
        ],
        [
            ("$56,500 million", "Revenue", "Q1 FY24"),
            ("$212bn", "Revenue", "2022/23"),
            ("43.2%", "Operating margin (%)", "Q4 FY23"),
            ("181,000", "Headcount (thousands)", "FY 2021"),
        ],
        ["$47.6 billion", "181 billion", "56.5%"],
    ),
    "no scale at all": Statement(
        [
            """
            Invoice 2291. Thousands of customers trust us.

            Item                     Quantity     Unit price         Amount
            Cable, 40 m                    12        $ 85.00     $ 1,020.00
            Mounting kit                  150          12.50       1,875.00
            Total                                                $ 2,895.00
            """
        ],
        [("$1,875", "Mounting kit", "Amount"), ("$2.9k", "Total", "Amount")],
        ["$1.875 million", "$150", "40 million", "12.5%"],
    ),
    "two tables with two scales": Statement(
        [
            """
            Revenue (in millions)            2024         2023
            Hardware                      $ 1,204        $ 986
            Software                          377          310

            Pay (in thousands)               2024         2023
            Chief executive               $ 1,450      $ 1,320
            Finance director                  812          790

            Offices                          2024         2023
            Europe                             46           41
            Asia                               23           19
            """
        ],
        [("$377 million", "Software", "2024"), ("$812,000", "Finance director", "2024")],
        ["$812 million", "$377,000", "46 thousand", "46 million"],
    ),
    "a currency that ends a label": Statement(
        [
            """
            EUR million                       Q4/2023     Q4/2022
            Net sales                         5,707.1     7,449.0
            Personnel, end of period           86,689      86,896
            Copper produced (kt)                1,717       1,574
            Earnings per share, EUR              0.10        0.16
            """
        ],
        [("€7.4bn", "Net sales", "Q4/2022"), ("€0.10", "Earnings per share, EUR", "Q4/2023")],
        ["86.7 billion", "1.7 billion", "€0.16 million"],
    ),
    "people in thousands": Statement(
        [
            """
            [Numbers in thousands]             2022        2023
            Civilian population             264,708     267,822
            Unemployment rate                   3.4         3.5
            """
        ],
        [("267.8 million", "Civilian population", "2023"), ("3.4%", "Unemployment rate", "2022")],
        ["3,400", "$3.5"],
    ),
    "amounts below rates": Statement(
        [
            """
            (in millions)                      2023        2022
            Revenue                         $ 4,120     $ 3,300
              Growth                            25%         12%
            Gross margin                        905         880
            Employees benefits payable          211         212
            Per share of common stock
              Net income
                Basic                       $ 18.36      $ 8.15
            """
        ],
        [
            ("$905 million", "Gross margin", "2023"),
            ("$212 million", "Employees benefits payable", "2022"),
            ("$18.36", "Net income: Basic", "2023"),
        ],
        ["905%", "$18.36 million"],
    ),
    "figures in a label": Statement(
        [
            """
            (Dollars and shares in thousands)                     2023        2022
            Receivables, less allowances of $1,235             $ 4,131     $ 4,667
            Capital (305,112 shares)                             3,051       3,040
            """
        ],
        [
            ("$1.2 million", "Receivables, less allowances of $1,235", None),
            ("305.1 million", "Capital (305,112 shares)", None),
        ],
        ["$305.1 million"],
    ),
    "parts under one header": Statement(
        [
            """
                                          «Gain on»      «Loss on»
            Fiscal 2018                    «swaps»       «options»
            (Millions)                     «Amount»      «Amount»
            Currencies                      $   151        $   95
            Interest                             18            11

            Fiscal 2017
            (Millions)                     «Amount»      «Amount»
            Currencies                      $   305        $   28
            Interest                             16            12
            """
        ],
        [("$28 million", "Currencies", "Fiscal 2017 Loss on options Amount")],
        [],
    ),
}
