"""What a `when` can say. Pure: the time, the zone and the source of chance are passed in. Times are epoch seconds."""
