pannier build found.txt
cat "$(find . -name found.txt)"
