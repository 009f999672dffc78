// The parts `chain` and `far`. The includer defines task<T> and SUSPEND.
task<u64> leaf(u64 key) {
  if (must_wait(key))
    SUSPEND;
  co_return mix(key, 1);
}
task<u64> find(u64 key) { co_return mix(co_await leaf(key * 8), key); }
task<u64> query(u64 key) { co_return co_await find(key >> 4) + key; }
task<u64> serve(u64 key) { co_return co_await query(mix(key, 2)) ^ key; }
task<void> chain_client(u64 id) {
  for (u64 i = 0; i < requests; ++i) {
    u64 reply = co_await serve(id << 32 | i);
    checksum += reply;
  }
}

task<u64> far_find(u64 key) {
  co_return mix(co_await hidden(leaf)(key * 8), key);
}
task<u64> far_query(u64 key) {
  co_return co_await hidden(far_find)(key >> 4) + key;
}
task<u64> far_serve(u64 key) {
  co_return co_await hidden(far_query)(mix(key, 2)) ^ key;
}
task<void> far_client(u64 id) {
  for (u64 i = 0; i < requests; ++i) {
    u64 reply = co_await hidden(far_serve)(id << 32 | i);
    checksum += reply;
  }
}
