# Writes victoria_half_hourly.csv.gz from vic_elec. See README.md in this folder.
stopifnot(packageVersion("tsibbledata") == "0.4.1")
vic <- tsibbledata::vic_elec
table <- data.frame(
  time = format(vic$Time, "%Y-%m-%dT%H:%M%z", tz = "Australia/Melbourne"),
  temperature = vic$Temperature,
  demand = vic$Demand,
  holiday = as.integer(vic$Holiday)
)
write.csv(table, gzfile("victoria_half_hourly.csv.gz", compression = 9), row.names = FALSE, quote = FALSE)
