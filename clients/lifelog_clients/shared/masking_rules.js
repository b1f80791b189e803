// The rules of masking.js and masking.py. Each pattern means the same to RE2 and to JavaScript.
// The value must stay JSON, for Python. The file is not, since Chrome cannot restart a worker that imports JSON.
export default {
  "secrets": [
    {
      "kind": "key",
      "pattern": "(?:A3T[A-Z0-9]|ABIA|ACCA|AKIA|ASIA)[0-9A-Z]{16}",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "\\bAccountKey=([A-Za-z0-9+/=]{88})",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "\\bgh[pousr]_\\w{36,}|\\bgithub_pat_\\w{22,}|\\bgl(?:pat|dt|ft|soat|rt|cbt|imt|ptt|agent|oas)-[\\w-]{20,}",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "\\bsk-(?:ant|proj|or|svcacct|admin)-[\\w-]{16,}|\\bsk-[A-Za-z0-9]{20,}|\\b[rs]k_(?:live|test)_\\w{16,}",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "\\bAIza[\\w-]{35}|\\bya29\\.[\\w-]{20,}|\\bGOCSPX-[\\w-]{20,}|\\b(?:hf|npm|gsk)_[A-Za-z0-9]{30,}",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "\\btskey-[\\w-]{16,}|\\bxai-[A-Za-z0-9]{40,}|\\bxox[a-z]-[\\w-]{10,}|\\bpypi-AgE[\\w-]{70,}|\\blld_[\\w-]{43}",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "\\bSG\\.[\\w-]{22}\\.[\\w-]{43}|\\bsq0csp-[\\w-]{43}|\\b\\d{8,10}:[\\w-]{35}|\\b[0-9a-z]{32}-us\\d{1,2}|\\b(?:AC|SK)[a-z0-9]{32}",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "\\b[MNO][\\w-]{23,25}\\.[\\w-]{6}\\.[\\w-]{27,}|https://hooks\\.slack\\.com/services/[\\w/]{20,}",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "\\beyJ[\\w-]{8,500}\\.[\\w-]{4,}\\.[\\w-]*",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "://[^\\s:/@]*:([^\\s/]+)@[\\w\\[]",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "-{1,10} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-+[\\s\\S]*?(?:-{1,10} ?END [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-+|$)",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "PuTTY-User-Key-File-[\\s\\S]*?(?:Private-MAC: \\w+|$)",
      "flags": ""
    },
    {
      "kind": "key",
      "pattern": "\\b(?:bearer|authorization: *(?:basic|token)) +([\\w.~+/=-]{20,}|[\\w.~+/=-]{0,11}[0-9_][\\w.~+/=-]{8,})",
      "flags": "i"
    },
    {
      "kind": "named key",
      "pattern": "(?:secret|token|(?:api|access|secret|private|auth|license)[_ -]?key)[\"']?[ \\t]*(?:=>|:=|[:=]|\\bis\\b|là)[ \\t]*[\"']?([\\w.~+/=-]{8,})",
      "flags": "i"
    },
    {
      "kind": "password",
      "pattern": "(?:pass(?:word|wd|phrase|code)|m[aậ]t kh[aẩ]u|m[aậ]t m[aã]|m[aã] pin|pin (?:code|number)|cv[vc]|\\bpwd|\\bpw|\\bmk|_pass)[\"']?[ \\t]*(?:=>|:=|[:=])[ \\t]*(?:\"([^\"\\n]{1,200})\"|'([^'\\n]{1,200})'|“([^”\\n]{1,200})”|([^\\s\"']\\S*))",
      "flags": "i"
    },
    {
      "kind": "password",
      "pattern": "--(?:password|passwd|pass|token|secret|api-key)[ \\t]+(?:\"([^\"\\n]{1,200})\"|'([^'\\n]{1,200})'|“([^”\\n]{1,200})”|([^\\s\"']\\S*))",
      "flags": "i"
    },
    {
      "kind": "password",
      "pattern": "(?:\\bsshpass +-p *|\\bmysql\\w{0,12} (?:\\S+ ){0,8}-p|\\bcurl (?:\\S+ ){0,8}(?:-u|--user) +[^\\s:]+:)(\\S+)",
      "flags": ""
    },
    {
      "kind": "said password",
      "pattern": "(?:pass(?:word|wd|phrase|code)|m[aậ]t kh[aẩ]u|m[aậ]t m[aã]|m[aã] pin|pin (?:code|number)|cv[vc]|\\bpass wi-?fi|\\bmk|\\b(?:my|the|your|card|atm) pin)(?:(?: (?:for|to|of|on)(?: \\S+){1,3}?)? (?:is|was)(?: now| still)?|(?: [^\\s.?!]+){0,4}? (?:là|la)|(?: [^\\s.?!]+){1,2}?:)[:,]? +(?:(\\d(?:[ ,-]{0,2}\\d)+)(?:[\\s.,]|$)|(?:\"([^\"\\n]{1,200})\"|'([^'\\n]{1,200})'|“([^”\\n]{1,200})”|([^\\s\"']\\S*)))",
      "flags": "i"
    }
  ],
  "ordinary": "a also an at bao being changed correct cái của different easy empty encrypted expired false for from gi gì hard hashed her his how important in incorrect invalid it just không long missing my một needed ngày no none not null of on only our required reset right safe sai same sao saved secure sent short so still stored str string strong số that the their this to too true tên very weak what with written wrong your đúng",
  "digits": "(?<![\\w/=#+-])(?<!\\d\\.)\\d{1,19}(?:(?:[ .\\u00a0-]|, | - )\\d{1,6}(?!\\d)){0,40}(?![\\w/])",
  "issued": "(?:4\\d{3}|5[1-5]\\d\\d|2[2-7]\\d\\d|35\\d\\d|6011|6[245]\\d\\d|9704)\\d{12}|3[47]\\d{13}|(?:62\\d\\d|9704)\\d{15}"
}
