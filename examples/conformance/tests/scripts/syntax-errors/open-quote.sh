echo 'open
