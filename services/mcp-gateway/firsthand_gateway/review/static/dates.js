// Days, as the person at the screen means them.

// A memory that was given only a day starts at midnight UTC, and is shown as that day everywhere.
export function day(moment) {
  if (!moment) return "";
  const date = new Date(moment);
  const isOnlyADay = date.toISOString().endsWith("T00:00:00.000Z");
  const shift = isOnlyADay ? 0 : date.getTimezoneOffset() * 60_000;
  return new Date(date - shift).toISOString().slice(0, 10);
}

// A day that someone picks includes all of it, in their own time zone.
const endOf = (picked) =>
  /^\d{4}-\d\d-\d\d$/.test(picked) ? new Date(`${picked}T23:59:59.999`).toJSON() : null;

export const withWholeDays = (parameters) =>
  Object.fromEntries(
    Object.entries(parameters).map(([name, value]) => [
      name,
      (["as_of", "known_at"].includes(name) && endOf(value)) || value,
    ]),
  );

export const AS_OF = { name: "as_of", label: "True as of", type: "date" };
