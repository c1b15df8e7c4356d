#!/bin/sh
# The contest of `make contest`: three entries, and a place for you. It serves until Ctrl-C.
# Usage: contest.sh DIR HOST:PORT
set -eu
folder=$1 address=$2
file=$folder/contest.toml

cardhall contest new "$folder" --game gin-rummy >/dev/null
printf '%s\n' starter example first-legal you >>"$folder/roster.csv"
cardhall contest keys "$file" --url "http://$address" >"$folder/keys.csv"

cardhall new-bot "$folder/made/starter" >/dev/null
cp -R "$(dirname "$0")/../../bots/examples/python" "$folder/made/example"
mkdir "$folder/made/first-legal"
echo 'run = "python3 bot.py"' >"$folder/made/first-legal/bot.toml"
echo 'import cardhall_bots; cardhall_bots.run(lambda seen, rng: seen.legal[0])' >"$folder/made/first-legal/bot.py"

column() { grep "^$1," "$folder/keys.csv" | cut -d, -f"$2"; }

enter() {
    # The server makes this file as soon as it listens.
    until [ -e "$folder/.lock" ]; do
        kill -0 $$ 2>/dev/null || exit
        sleep 0.2
    done
    for name in starter example first-legal; do
        CARDHALL_KEY=$(column $name 2) cardhall submit "$folder/made/$name" --to "http://$address" >/dev/null 2>&1 ||
            echo "$name could not be entered"
    done
    echo "Your link, as the organiser: $(cardhall contest keys "$file" --organiser)"
    echo "Your link, as an entrant: $(column you 3)"
}

enter &
# These bots are our own, and so the demonstration also works where there is no sandbox.
exec cardhall contest serve "$file" --http "$address" --no-sandbox >/dev/null
