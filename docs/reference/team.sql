-- The figures of `st team` for the last 14 days. Run it in the team's folder: duckdb < team.sql
SET VARIABLE first_day = (now() AT TIME ZONE 'UTC')::DATE - 14;

WITH RECURSIVE
lines AS MATERIALIZED (
  FROM read_json('*.jsonl', format = 'newline_delimited', filename = true, columns = {
    kind: 'TEXT', person: 'TEXT', name: 'TEXT', series: 'TEXT', project: 'TEXT', plugin: 'TEXT',
    skill: 'TEXT', day: 'DATE', last_day: 'DATE', sessions: 'INT', fires: 'INT'})),
-- Files that share an id, a name or a series are one person's.
links AS (
  SELECT filename, unnest(['person ' || person, 'name ' || name, 'series ' || series]) AS link
  FROM lines WHERE kind IN ('file', 'series')),
linked(filename, other) AS (
  SELECT filename, filename FROM links
  UNION
  SELECT linked.filename, b.filename
  FROM linked JOIN links a ON a.filename = linked.other JOIN links b ON a.link = b.link),
people AS (SELECT filename, min(other) AS who FROM linked GROUP BY filename),
-- The rows of a series for a skill count from the best copy that has any.
copies AS (
  SELECT s.filename, s.series, s.project, s.plugin, row_number() OVER (
    ORDER BY s.day DESC, s.sessions DESC NULLS LAST, f.day DESC, s.filename) AS place
  FROM lines s JOIN lines f ON f.filename = s.filename AND f.kind = 'file' WHERE s.kind = 'series'),
facts AS (
  SELECT l.kind, l.skill, l.fires, s.project, s.plugin, who,
    coalesce(l.last_day, l.day) >= getvariable('first_day') AS recent
  FROM lines l JOIN copies s USING (filename, series) JOIN people USING (filename)
  WHERE l.kind IN ('skill', 'listed', 'use')
  QUALIFY place = min(place) OVER (PARTITION BY series, l.skill, l.kind = 'skill'))
SELECT skill AS name, coalesce(project, '') AS project, plugin,
  count(DISTINCT who) FILTER (recent AND fires > 0) AS people_fired,
  count(DISTINCT who) FILTER (recent AND kind = 'listed') AS people_listed,
  coalesce(sum(fires), 0)::BIGINT AS fires,
  coalesce(sum(fires) FILTER (recent), 0)::BIGINT AS fires_in_window,
  (SELECT count(DISTINCT who) FROM people) AS team_size
FROM facts GROUP BY skill, project, plugin ORDER BY name, project, plugin;
