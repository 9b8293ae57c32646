UPDATE spell_area SET spell = 501 WHERE spell = 502;
