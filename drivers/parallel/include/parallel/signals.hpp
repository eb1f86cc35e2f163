#pragma once

namespace epitome::parallel {

/// From now on SIGTERM, SIGINT and SIGUSR1 ask the run to stop instead of ending the process.
/// Schedulers repeat their signals, so only a second SIGINT, which a user sends, ends it at once.
void catch_stop_signals();

[[nodiscard]] bool stop_signalled();

}  // namespace epitome::parallel
