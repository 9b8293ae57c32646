UPDATE areatrigger SET y = 268 WHERE entry = 9001;
