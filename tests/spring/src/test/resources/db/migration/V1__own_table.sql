CREATE TABLE migrated_by_the_application (id INT PRIMARY KEY);
