-- The story runs from 9001 to 9005. The other three quests stand alone.

INSERT INTO `quest_template` (`ID`, `QuestSortID`, `RewardNextQuest`, `LogTitle`) VALUES
(9001, 9000, 0, 'Sails on the Horizon'),
(9002, 9000, 0, 'Hold the Quay'),
(9003, 9000, 9004, 'The Ember Below'),
(9004, 9000, 0, 'Light the Beacon'),
(9005, 9000, 0, 'Lantern Night'),
(9011, 9000, 0, 'What the Stones Remember'),
(9012, 9000, 0, 'Crows in the Wheat'),
(9013, 9000, 0, 'Return to Sender');

INSERT INTO `quest_template_addon` (`ID`, `PrevQuestID`) VALUES
(9001, 0),
(9002, 9001),
(9003, 9002),
(9004, 9003),
(9005, 9004);

INSERT INTO `creature_queststarter` (`id`, `quest`) VALUES
(9001, 9001), -- Maren Holt
(9003, 9002), -- Captain Sorrel
(9001, 9003), -- Maren Holt
(9004, 9004), -- Warden Aldous
(9001, 9005), -- Maren Holt
(9006, 9011), -- Sister Ilse
(9007, 9012); -- Miller Brannock

INSERT INTO `gameobject_queststarter` (`id`, `quest`) VALUES
(9010, 9013); -- Washed-Up Sea Chest

INSERT INTO `creature_questender` (`id`, `quest`) VALUES
(9002, 9001), -- Lookout Pim
(9003, 9002), -- Captain Sorrel
(9004, 9003), -- Warden Aldous
(9005, 9004), -- Odo Lampwright
(9001, 9005), -- Maren Holt
(9006, 9011), -- Sister Ilse
(9007, 9012), -- Miller Brannock
(9008, 9013); -- Castaway Finn
