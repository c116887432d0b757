-- Whose data this is. The ids of repositories, comments and runs mean nothing on another server.
CREATE TABLE forge (
  only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
  kind TEXT NOT NULL,
  url TEXT NOT NULL  -- empty until the next start, since earlier formats did not record it
);

INSERT INTO forge SELECT 1, 'GitHub', '' WHERE EXISTS (SELECT 1 FROM repos);
