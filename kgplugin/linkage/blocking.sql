WITH by_book AS (
    SELECT key, count(*) AS size FROM keys GROUP BY key, book
), blocks AS (
    SELECT key, (sum(size) * sum(size) - sum(size * size)) // 2 AS pairs, sum(size) AS members
    FROM by_book GROUP BY key HAVING count(*) > 1
), spent AS (  -- blocks of one size are taken together or not at all, so that no hash decides
    SELECT pairs, sum(sum(pairs)) OVER (ORDER BY pairs) AS total FROM blocks WHERE members <= $largest GROUP BY pairs
), taken AS (
    SELECT keys.* FROM keys JOIN blocks USING (key) JOIN spent USING (pairs) WHERE members <= $largest AND total <= $budget
), ranked AS (  -- the books take turns, so that neighbours are from different ones
    SELECT *, row_number() OVER (PARTITION BY key ORDER BY turn, id) AS place
    FROM (
        SELECT key, id, book, row_number() OVER (PARTITION BY key, book ORDER BY id) AS turn
        FROM keys SEMI JOIN blocks USING (key) WHERE specific
    )
), reaching AS (
    SELECT key, id, book, place + step AS place FROM ranked, range(1, $neighbours + 1) AS steps(step)
)
SELECT l.id AS lesser, r.id AS greater
FROM taken l JOIN taken r ON l.key = r.key AND l.id < r.id AND l.book <> r.book
UNION
SELECT least(l.id, r.id), greatest(l.id, r.id)
FROM reaching l JOIN ranked r ON l.key = r.key AND l.place = r.place AND l.book <> r.book
