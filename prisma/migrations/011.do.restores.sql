CREATE TABLE unfinished_restores (
  taken_at timestamptz(3) PRIMARY KEY
);
