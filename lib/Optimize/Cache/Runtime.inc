R"llvm(
; The runtime of the frame cache. Runtime.cpp defines %word, substitutes the
; names in double braces, and adds the functions of ThreadSlot.h.
;
; A thread has one list of free blocks for each size. Every block comes from the
; global operator new with exactly its size, so any cache of any release may
; take it or delete it.
;
; A pthread key's destructor frees the lists. They are on the heap and in a
; registry, so that the next thread with the same pthread_t can free them if no
; destructor ran. The runtime has no lock, so fork() needs no handler.
;
; A library that dlclose() may unload caches nothing. Its key destructor could be
; running, and dlclose() could neither unmap that code nor wait for it, since
; operator delete may need the loader's lock.

%Cache = type {
  %word,                  ; 0: capacity, the bytes that may still be added
  i16,                    ; 1: the size to evict next
  i1,                     ; 2: whether the thread has allocated a frame
  [{{list_count}} x ptr], ; 3: the list for a size is at that offset in %Cache
  %word                   ; 4: the backoff of @try_allocate, in bytes
}

; The link replaces the frame's pointer to its destroy function, so a debugger
; does not take a free block for a frame.
%Block = type { ptr, ptr }

; The cache of every thread that has none. Its lists stay empty, and its
; capacity and backoff only ever fall from zero.
@closed_cache = global %Cache zeroinitializer

; The offset of the thread slot, or zero in a shared library.
@slot_offset = global %word 0

; One more than the pthread key, or zero. The key's value is null until a thread
; opens its cache, and @closed_cache once the thread has closed it.
@key = global i32 0

@may_open = global i8 0
@bypasses_allocators = global i8 0

; An entry of the registry, which is never unlinked. Only a thread with its
; pthread_t accesses its cache.
%Entry = type {
  ptr,   ; 0: the next entry in the bucket
  %word, ; 1: the pthread_t, which never changes
  ptr    ; 2: the cache, or null
}
@buckets = global [256 x ptr] zeroinitializer

;-------------------------------------------------------------------------------
; Allocation
;-------------------------------------------------------------------------------

; Any call may return on another thread, as it does on a fiber. So the cache is
; looked up for each operation, and never used after an operator new or delete.

define ptr @get_key_value() alwaysinline {
  %key_plus_one = load atomic i32, ptr @key acquire, align 4
  %has_key = icmp ne i32 %key_plus_one, 0
  br i1 %has_key, label %read, label %none
read:
  %key = sub i32 %key_plus_one, 1
  %value = call ptr @pthread_getspecific(i32 %key)
  ret ptr %value
none:
  ret ptr null
}

define %word @get_slot_offset() alwaysinline {
  %offset = load volatile %word, ptr @slot_offset
  ret %word %offset
}

define ptr @get_cache(%word %offset) alwaysinline {
  %has_slot = icmp ne %word %offset, 0
  br i1 %has_slot, label %from_slot, label %from_key
from_slot:
  %cache = call ptr @load_slot(%word %offset)
  ret ptr %cache
from_key:
  %value = call ptr @get_key_value()
  %is_null = icmp eq ptr %value, null
  %result = select i1 %is_null, ptr @closed_cache, ptr %value
  ret ptr %result
}

; Volatile, since threads race on the capacity of @closed_cache.
define %word @add_capacity(ptr %cache, %word %bytes) alwaysinline {
  %old = load volatile %word, ptr %cache
  %new = add %word %old, %bytes
  store volatile %word %new, ptr %cache
  ret %word %new
}

define ptr @get_first_block(ptr %cache, %word %size) alwaysinline {
  %list = getelementptr inbounds i8, ptr %cache, %word %size
  %block = load ptr, ptr %list
  ret ptr %block
}

define void @unlink_block(ptr %cache, %word %size, ptr %block) alwaysinline {
  %list = getelementptr inbounds i8, ptr %cache, %word %size
  %link = getelementptr inbounds %Block, ptr %block, i32 0, i32 1
  %next = load ptr, ptr %link
  store ptr %next, ptr %list
  call %word @add_capacity(ptr %cache, %word %size)
  ret void
}

; Subtracts %size from the capacity, also if %block does not fit. The stores are
; volatile, so that the list is valid wherever fork() interrupts this thread.
define i1 @try_link_block(ptr %cache, %word %size, ptr %block) alwaysinline {
  %negated = sub %word 0, %size
  %capacity = call %word @add_capacity(ptr %cache, %word %negated)
  %fits = icmp sge %word %capacity, 0
  br i1 %fits, label %push, label %full, !prof !0
push:
  %list = getelementptr inbounds i8, ptr %cache, %word %size
  %link = getelementptr inbounds %Block, ptr %block, i32 0, i32 1
  %next = load ptr, ptr %list
  store volatile ptr %next, ptr %link
  store volatile ptr %block, ptr %list
  ret i1 true
full:
  ret i1 false
}

; The block is a new object, perhaps of another type. No access to the old one
; may move past this point, and nothing that was known of it is still true.
define ptr @launder_block(ptr %block) alwaysinline {
  %object = call noalias nonnull ptr
      asm sideeffect "", "=r,0,~{memory}"(ptr %block) nounwind
  ret ptr %object
}

; The part of an allocation that may be inline. %allocate does all of it.
define ptr @allocate_inline(%word %size, ptr %allocate, i1 %may_decline)
    alwaysinline {
  %offset = call %word @get_slot_offset()
  %has_slot = icmp ne %word %offset, 0
  br i1 %has_slot, label %look_up, label %slow, !prof !0
look_up:
  %cache = call ptr @load_slot(%word %offset)
  %block = call ptr @get_first_block(ptr %cache, %word %size)
  %has_block = icmp ne ptr %block, null
  br i1 %has_block, label %hit, label %miss, !prof !0
hit:
  call void @unlink_block(ptr %cache, %word %size, ptr %block)
  %object = call ptr @launder_block(ptr %block)
  ret ptr %object
miss:
  br i1 %may_decline, label %back_off, label %slow
back_off:
  %may_grow = call i1 @reduce_backoff(ptr %cache, %word %size)
  br i1 %may_grow, label %slow, label %decline
decline:
  ret ptr null
slow:
  %allocated = call ptr %allocate(%word %size)
  ret ptr %allocated
}

; The cache opens after the first call of %new, and so closes before a heap that
; this call has constructed is destroyed.
define ptr @allocate_with(%word %size, ptr %new, i1 %may_decline) alwaysinline {
  %offset = call %word @get_slot_offset()
  %cache = call ptr @get_cache(%word %offset)
  %block = call ptr @get_first_block(ptr %cache, %word %size)
  %has_block = icmp ne ptr %block, null
  br i1 %has_block, label %hit, label %miss, !prof !0
hit:
  call void @unlink_block(ptr %cache, %word %size, ptr %block)
  ret ptr %block
miss:
  %flag = getelementptr inbounds %Cache, ptr %cache, i32 0, i32 2
  %has_allocated = load i1, ptr %flag
  br i1 %has_allocated, label %active, label %inactive, !prof !0
inactive:
  %may_open = call i1 @may_open_cache()
  br i1 %may_open, label %first, label %disabled
disabled:
  br i1 %may_decline, label %decline, label %grow
active:
  br i1 %may_decline, label %back_off, label %grow
back_off:
  %may_grow = call i1 @reduce_backoff(ptr %cache, %word %size)
  br i1 %may_grow, label %charge, label %decline
decline:
  ret ptr null
charge:
  %cost = mul %word %size, {{backoff_factor}}
  call %word @add_backoff(ptr %cache, %word %cost)
  br label %grow
grow:
  %allocated = tail call ptr %new(%word %size)
  ret ptr %allocated
first:
  %first_block = call ptr %new(%word %size)
  call void @open_cache(i1 true)
  ret ptr %first_block
}

define noalias nonnull ptr @allocate(%word %size) {
  %block = tail call ptr @allocate_with(%word %size, ptr @{{new}}, i1 false)
  ret ptr %block
}

define noalias ptr @allocate_nothrow(%word %size) nounwind {
  %block = tail call ptr
      @allocate_with(%word %size, ptr @call_nothrow_new, i1 false)
  ret ptr %block
}

; std::nothrow_t is empty, so any address serves as the tag.
define ptr @call_nothrow_new(%word %size) nounwind {
  %block = tail call ptr @{{new}}RKSt9nothrow_t(%word %size, ptr @key)
  ret ptr %block
}

; For a frame with a custom allocator, which serves it if the result is null.
;
; That allocator may be much faster than the global one, so a new block pays off
; only if it is reused. A thread gets new blocks freely until they add up to its
; capacity. After that, only one miss in {{backoff_factor}} gets a new block.
define noalias ptr @try_allocate(%word %size) nounwind {
  %block = tail call ptr @allocate_with(%word %size, ptr @try_new, i1 true)
  ret ptr %block
}

; Returns the previous state. The global allocator may contain a cancellation
; point, and the cache calls it where the source does not, and cannot unwind.
define i32 @set_cancel_state(i32 %state) alwaysinline {
  %previous = alloca i32
  store i32 %state, ptr %previous
  %is_supported = icmp ne ptr @pthread_setcancelstate, null
  br i1 %is_supported, label %set, label %done
set:
  call i32 @pthread_setcancelstate(i32 %state, ptr %previous)
  br label %done
done:
  %result = load i32, ptr %previous
  ret i32 %result
}

define i32 @disable_cancellation() alwaysinline {
  %previous = call i32 @set_cancel_state(i32 1) ; PTHREAD_CANCEL_DISABLE
  ret i32 %previous
}

; A replaced operator new need not come with a replaced nothrow form.
define ptr @try_new(%word %size) nounwind personality ptr @__gxx_personality_v0 {
entry:
  %state = call i32 @disable_cancellation()
  %block = invoke ptr @{{new}}(%word %size) to label %done unwind label %fail
fail:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  br label %done
done:
  %result = phi ptr [ %block, %entry ], [ null, %fail ]
  call i32 @set_cancel_state(i32 %state)
  ret ptr %result
}

; A constructor of each object that calls @try_allocate.
define void @record_bypass() nounwind {
  store i8 1, ptr @bypasses_allocators
  ret void
}

; Deletes a block at the end of a frame. Unless the frame has a custom allocator,
; the source calls the global operator delete there too.
define void @delete_block(ptr %block) nounwind {
  %flag = load i8, ptr @bypasses_allocators
  %needs_guard = icmp ne i8 %flag, 0
  br i1 %needs_guard, label %guarded, label %direct
guarded:
  %state = call i32 @disable_cancellation()
  call void @_ZdlPv(ptr %block)
  call i32 @set_cancel_state(i32 %state)
  ret void
direct:
  tail call void @_ZdlPv(ptr %block)
  ret void
}

; Volatile, since threads race on the backoff of @closed_cache.
define %word @add_backoff(ptr %cache, %word %bytes) alwaysinline {
  %field = getelementptr inbounds %Cache, ptr %cache, i32 0, i32 4
  %old = load volatile %word, ptr %field
  %new = add %word %old, %bytes
  store volatile %word %new, ptr %field
  ret %word %new
}

; Counts a miss, and returns whether it may get a new block.
define i1 @reduce_backoff(ptr %cache, %word %size) alwaysinline {
  %negated = sub %word 0, %size
  %backoff = call %word @add_backoff(ptr %cache, %word %negated)
  %may_grow = icmp slt %word %backoff, 0
  ret i1 %may_grow
}

define void @deallocate_inline(ptr %block, %word %size) alwaysinline nounwind {
  %offset = call %word @get_slot_offset()
  %has_slot = icmp ne %word %offset, 0
  br i1 %has_slot, label %look_up, label %slow, !prof !0
look_up:
  %cache = call ptr @load_slot(%word %offset)
  %fits = call i1 @try_link_block(ptr %cache, %word %size, ptr %block)
  br i1 %fits, label %done, label %slow, !prof !0
slow:
  tail call void @finish_deallocation(ptr %block, %word %size)
  br label %done
done:
  ret void
}

define void @deallocate(ptr %block, %word %size) nounwind {
  tail call void @deallocate_inline(ptr %block, %word %size)
  ret void
}

; Continues @deallocate_inline, which has called @try_link_block if there is a
; thread slot.
define void @finish_deallocation(ptr %block, %word %size) nounwind {
  %offset = call %word @get_slot_offset()
  %has_slot = icmp ne %word %offset, 0
  %cache = call ptr @get_cache(%word %offset)
  %is_closed = icmp eq ptr %cache, @closed_cache
  br i1 %is_closed, label %closed, label %open
closed:
  br i1 %has_slot, label %stop_sharing, label %delete
stop_sharing: ; or else threads that only deallocate contend for @closed_cache.
  call void @open_cache(i1 false)
  br label %delete
open:
  br i1 %has_slot, label %overflow, label %link
link:
  %fits = call i1 @try_link_block(ptr %cache, %word %size, ptr %block)
  br i1 %fits, label %done, label %overflow, !prof !0
overflow:
  call %word @add_capacity(ptr %cache, %word %size)
  call void @evict_block(ptr %cache)
  br label %delete
delete:
  tail call void @delete_block(ptr %block)
  ret void
done:
  ret void
}

; Sizes that the thread no longer uses would take up its capacity for ever. So
; each overflow evicts one block, from the lists in round-robin order.
define void @evict_block(ptr %cache) alwaysinline {
  %cursor = getelementptr inbounds %Cache, ptr %cache, i32 0, i32 1
  %previous = load i16, ptr %cursor
  %lower = sub i16 %previous, {{word_size}}
  %is_valid = icmp sgt i16 %lower, {{word_size}}
  %current = select i1 %is_valid, i16 %lower, i16 {{max_size}}
  store i16 %current, ptr %cursor
  %size = zext i16 %current to %word
  %block = call ptr @get_first_block(ptr %cache, %word %size)
  %has_block = icmp ne ptr %block, null
  br i1 %has_block, label %evict, label %done
evict:
  call void @unlink_block(ptr %cache, %word %size, ptr %block)
  call void @delete_block(ptr %block)
  br label %done
done:
  ret void
}

;-------------------------------------------------------------------------------
; The registry
;-------------------------------------------------------------------------------

define ptr @get_bucket(%word %thread) alwaysinline {
  %page = lshr %word %thread, 12
  %product = mul %word %page, -1640531535 ; Fibonacci hashing
  %high_bits = lshr %word %product, 24
  %index = and %word %high_bits, 255
  %bucket = getelementptr inbounds ptr, ptr @buckets, %word %index
  ret ptr %bucket
}

; Returns the entry of the current pthread_t, or null.
define ptr @find_entry() nounwind {
start:
  %self = call %word @pthread_self()
  %bucket = call ptr @get_bucket(%word %self)
  br label %loop
loop:
  %link = phi ptr [ %bucket, %start ], [ %entry, %compare ]
  %entry = load atomic ptr, ptr %link acquire, align {{word_size}}
  %is_end = icmp eq ptr %entry, null
  br i1 %is_end, label %done, label %compare
compare:
  %thread_field = getelementptr inbounds %Entry, ptr %entry, i32 0, i32 1
  %thread = load %word, ptr %thread_field
  %is_own = icmp eq %word %thread, %self
  br i1 %is_own, label %done, label %loop
done:
  ret ptr %entry
}

; Returns the entry of the current pthread_t, or null if memory has run out.
define ptr @ensure_entry() alwaysinline {
  %existing = call ptr @find_entry()
  %exists = icmp ne ptr %existing, null
  br i1 %exists, label %reuse, label %allocate
reuse:
  ret ptr %existing
allocate:
  %entry = call ptr @calloc(%word 3, %word {{word_size}})
  %is_null = icmp eq ptr %entry, null
  br i1 %is_null, label %done, label %initialize
initialize:
  %self = call %word @pthread_self()
  %thread_field = getelementptr inbounds %Entry, ptr %entry, i32 0, i32 1
  store %word %self, ptr %thread_field
  %bucket = call ptr @get_bucket(%word %self)
  br label %push
push:
  %head = load atomic ptr, ptr %bucket acquire, align {{word_size}}
  store ptr %head, ptr %entry
  %exchange = cmpxchg ptr %bucket, ptr %head, ptr %entry acq_rel acquire
  %is_pushed = extractvalue { ptr, i1 } %exchange, 1
  br i1 %is_pushed, label %done, label %push
done:
  ret ptr %entry
}

; Destroys the cache in the entry of the current pthread_t, if there is one.
define void @clear_entry() nounwind {
  %entry = call ptr @find_entry()
  %exists = icmp ne ptr %entry, null
  br i1 %exists, label %claim, label %done
claim:
  %cache_field = getelementptr inbounds %Entry, ptr %entry, i32 0, i32 2
  %cache = atomicrmw xchg ptr %cache_field, ptr null acq_rel
  %has_cache = icmp ne ptr %cache, null
  br i1 %has_cache, label %destroy, label %done
destroy:
  call void @destroy_cache(ptr %cache)
  br label %done
done:
  ret void
}

;-------------------------------------------------------------------------------
; The start and the end of a thread's cache
;-------------------------------------------------------------------------------

; Makes %cache that of the current thread, if there is a key.
define i1 @try_set_cache(ptr %cache) nounwind {
  %key_plus_one = load atomic i32, ptr @key acquire, align 4
  %has_key = icmp ne i32 %key_plus_one, 0
  br i1 %has_key, label %set_key, label %fail
set_key:
  %key = sub i32 %key_plus_one, 1
  %error = call i32 @pthread_setspecific(i32 %key, ptr %cache)
  %is_set = icmp eq i32 %error, 0
  br i1 %is_set, label %check_slot, label %fail
check_slot:
  %offset = call %word @get_slot_offset()
  %has_slot = icmp ne %word %offset, 0
  br i1 %has_slot, label %set_slot, label %done
set_slot:
  call void @store_slot(%word %offset, ptr %cache)
  br label %done
done:
  ret i1 true
fail:
  ret i1 false
}

; Creates the key at the first call.
define void @ensure_key() alwaysinline {
  %result = alloca i32
  %old = load atomic i32, ptr @key acquire, align 4
  %has_key = icmp ne i32 %old, 0
  br i1 %has_key, label %done, label %create
create:
  %error = call i32 @pthread_key_create(ptr %result, ptr @close_cache)
  %is_created = icmp eq i32 %error, 0
  br i1 %is_created, label %store, label %fail
store:
  %key = load i32, ptr %result
  %key_plus_one = add i32 %key, 1
  %exchange = cmpxchg ptr @key, i32 0, i32 %key_plus_one acq_rel acquire
  %is_first = extractvalue { i32, i1 } %exchange, 1
  br i1 %is_first, label %register, label %discard
discard:
  call i32 @pthread_key_delete(i32 %key)
  br label %done
register:
  ; exit() runs no key destructor.
  call i32 @__cxa_atexit(ptr @handle_exit, ptr null, ptr @__dso_handle)
  br label %done
fail:
  store atomic i8 0, ptr @may_open monotonic, align 1
  br label %done
done:
  ret void
}

define i1 @may_open_cache() alwaysinline {
  %flag = load atomic i8, ptr @may_open acquire, align 1
  %result = icmp ne i8 %flag, 0
  ret i1 %result
}

; A cache has no capacity until its thread allocates, so a thread that only
; deallocates keeps no block.
define void @grant_capacity(ptr %cache, i1 %is_allocating) alwaysinline {
  %capacity = select i1 %is_allocating, %word {{capacity}}, %word 0
  store %word %capacity, ptr %cache
  %flag = getelementptr inbounds %Cache, ptr %cache, i32 0, i32 2
  store i1 %is_allocating, ptr %flag
  %backoff_field = getelementptr inbounds %Cache, ptr %cache, i32 0, i32 4
  store %word -{{initial_credit}}, ptr %backoff_field
  ret void
}

; Gives the current thread a cache, unless it has closed one.
define void @open_cache(i1 %is_allocating) cold nounwind {
  %old = call ptr @get_key_value()
  %is_first = icmp eq ptr %old, null
  br i1 %is_first, label %check, label %existing
existing:
  %flag = getelementptr inbounds %Cache, ptr %old, i32 0, i32 2
  %has_allocated = load i1, ptr %flag
  %is_closed = icmp eq ptr %old, @closed_cache
  %is_settled = or i1 %has_allocated, %is_closed
  br i1 %is_settled, label %done, label %grant
grant:
  call void @grant_capacity(ptr %old, i1 %is_allocating)
  br label %done
check:
  %may_open = call i1 @may_open_cache()
  br i1 %may_open, label %prepare, label %done
prepare:
  call void @ensure_key()
  ; A cache with the same pthread_t is that of a thread that has ended.
  call void @clear_entry()
  %size = ptrtoint ptr getelementptr (%Cache, ptr null, i32 1) to %word
  %cache = call ptr @calloc(%word 1, %word %size)
  %is_null = icmp eq ptr %cache, null
  br i1 %is_null, label %done, label %reserve
reserve:
  call void @grant_capacity(ptr %cache, i1 %is_allocating)
  %entry = call ptr @ensure_entry()
  %has_entry = icmp ne ptr %entry, null
  ; The operator delete above may have run a coroutine, or moved a fiber.
  %current = call ptr @get_key_value()
  %is_still_first = icmp eq ptr %current, null
  %may_set = and i1 %has_entry, %is_still_first
  br i1 %may_set, label %set, label %discard
set:
  %is_set = call i1 @try_set_cache(ptr %cache)
  br i1 %is_set, label %register, label %discard
register:
  %cache_field = getelementptr inbounds %Entry, ptr %entry, i32 0, i32 2
  store atomic ptr %cache, ptr %cache_field release, align {{word_size}}
  br label %done
discard:
  call void @free(ptr %cache)
  br label %done
done:
  ret void
}

; Frees %cache, which no thread can reach, and its blocks.
define void @destroy_cache(ptr %cache) nounwind {
entry:
  %state = call i32 @disable_cancellation()
  br label %loop
loop:
  %size = phi %word [ {{max_size}}, %entry ], [ %size, %delete ], [ %lower, %next ]
  %block = call ptr @get_first_block(ptr %cache, %word %size)
  %has_block = icmp ne ptr %block, null
  br i1 %has_block, label %delete, label %next
delete:
  call void @unlink_block(ptr %cache, %word %size, ptr %block)
  call void @_ZdlPv(ptr %block)
  br label %loop
next:
  %lower = sub %word %size, {{word_size}}
  %is_valid = icmp ugt %word %lower, {{word_size}}
  br i1 %is_valid, label %loop, label %free
free:
  call void @free(ptr %cache)
  call i32 @set_cancel_state(i32 %state)
  ret void
}

; The key's destructor. Its new value keeps later destructors from opening
; another cache.
define void @close_cache(ptr %unused) nounwind {
  call i1 @try_set_cache(ptr @closed_cache)
  call void @clear_entry()
  ret void
}

;-------------------------------------------------------------------------------
; The loaded objects
;-------------------------------------------------------------------------------

; The start of dl_phdr_info: the load bias, name, program headers and their count.
%Object = type { %word, ptr, ptr, i16 }

; Returns the start and size of segment %index, with size 0 unless it has %type.
define { ptr, %word } @get_segment(ptr %object, i16 %index, i32 %type)
    alwaysinline {
  %bias = load %word, ptr %object
  %headers_field = getelementptr inbounds %Object, ptr %object, i32 0, i32 2
  %headers = load ptr, ptr %headers_field
  ; Elf32_Phdr and Elf64_Phdr have p_vaddr in word 2, and p_memsz in word 5.
  %header = getelementptr [{{program_header_size}} x i8], ptr %headers, i16 %index
  %actual_type = load i32, ptr %header
  %address_field = getelementptr inbounds %word, ptr %header, i32 2
  %address = load %word, ptr %address_field
  %size_field = getelementptr inbounds %word, ptr %header, i32 5
  %actual_size = load %word, ptr %size_field
  %has_type = icmp eq i32 %actual_type, %type
  %size = select i1 %has_type, %word %actual_size, %word 0
  %sum = add %word %bias, %address
  %start = inttoptr %word %sum to ptr
  %partial = insertvalue { ptr, %word } poison, ptr %start, 0
  %segment = insertvalue { ptr, %word } %partial, %word %size, 1
  ret { ptr, %word } %segment
}

%Search = type {
  ptr, ; 0: the address to find
  i32, ; 1: the number of objects visited
  ptr  ; 2: the dynamic section of the last object visited, or null
}

; Returns the one-based index of %object if it contains the address, or else 0.
define i32 @visit_object(ptr %object, %word %info_size, ptr %search) nounwind {
entry:
  %address = load %word, ptr %search
  %count_field = getelementptr inbounds %Search, ptr %search, i32 0, i32 1
  %count = load i32, ptr %count_field
  %object_index = add i32 %count, 1
  store i32 %object_index, ptr %count_field
  %dynamic_field = getelementptr inbounds %Search, ptr %search, i32 0, i32 2
  store ptr null, ptr %dynamic_field
  %header_count_field = getelementptr inbounds %Object, ptr %object, i32 0, i32 3
  %header_count = load i16, ptr %header_count_field
  br label %loop
loop:
  %index = phi i16 [ 0, %entry ], [ %next_index, %visit ], [ %next_index, %record ]
  %result = phi i32 [ 0, %entry ], [ %updated, %visit ], [ %updated, %record ]
  %is_end = icmp eq i16 %index, %header_count
  br i1 %is_end, label %done, label %visit
visit:
  %next_index = add i16 %index, 1
  %load = call { ptr, %word } @get_segment(ptr %object, i16 %index, i32 1) ; PT_LOAD
  %start = extractvalue { ptr, %word } %load, 0
  %size = extractvalue { ptr, %word } %load, 1
  %start_address = ptrtoint ptr %start to %word
  %offset = sub %word %address, %start_address
  %contains = icmp ult %word %offset, %size
  %updated = select i1 %contains, i32 %object_index, i32 %result
  %dynamic = call { ptr, %word } @get_segment(ptr %object, i16 %index, i32 2) ; PT_DYNAMIC
  %dynamic_size = extractvalue { ptr, %word } %dynamic, 1
  %is_dynamic = icmp ne %word %dynamic_size, 0
  br i1 %is_dynamic, label %record, label %loop
record:
  store ptr %start, ptr %dynamic_field
  br label %loop
done:
  ret i32 %result
}

; Returns the one-based index, in load order, of the object that contains
; %address, or 0 if no object in this link namespace does.
define i32 @find_object(ptr %address, ptr %search) nounwind {
  store %Search zeroinitializer, ptr %search
  store ptr %address, ptr %search
  ; The return address selects the namespace.
  %index = notail call i32 @dl_iterate_phdr(ptr @visit_object, ptr %search)
  ret i32 %index
}

; Whether the dynamic section %entries has the flag of `-z nodelete`.
define i1 @is_nodelete(ptr %entries) alwaysinline {
start:
  br label %loop
loop:
  %entry = phi ptr [ %entries, %start ], [ %next, %advance ]
  %tag = load %word, ptr %entry
  switch %word %tag, label %advance [
    %word 0, label %absent         ; DT_NULL
    %word u0x6ffffffb, label %test ; DT_FLAGS_1
  ]
advance:
  %next = getelementptr inbounds %word, ptr %entry, i32 2
  br label %loop
test:
  %value_field = getelementptr inbounds %word, ptr %entry, i32 1
  %flags = load %word, ptr %value_field
  %flag = and %word %flags, 8 ; DF_1_NODELETE
  %is_set = icmp ne %word %flag, 0
  ret i1 %is_set
absent:
  ret i1 false
}

;-------------------------------------------------------------------------------
; The start and the end of the program or shared library
;-------------------------------------------------------------------------------

; Runs before the static constructors, and decides whether frames are cached.
define void @load() nounwind {
  %search = alloca %Search
  %offset = call %word @define_slot(ptr @closed_cache)
  store volatile %word %offset, ptr @slot_offset
  %has_slot = icmp ne %word %offset, 0
  br i1 %has_slot, label %enable, label %check_namespace
check_namespace:
  ; Another namespace has another C library, whose keys alias the program's.
  %headers_address = call %word @getauxval(%word 3) ; AT_PHDR
  %headers = inttoptr %word %headers_address to ptr
  %program_index = call i32 @find_object(ptr %headers, ptr %search)
  %is_isolated = icmp eq i32 %program_index, 0
  br i1 %is_isolated, label %done, label %check_lifetime
check_lifetime:
  ; dlopen() appends, so all objects up to the loader were loaded at startup.
  %loader_address = call %word @getauxval(%word 7) ; AT_BASE
  %loader = inttoptr %word %loader_address to ptr
  %loader_index = call i32 @find_object(ptr %loader, ptr %search)
  %startup_count = call i32 @llvm.umax.i32(i32 %program_index, i32 %loader_index)
  %own_index = call i32 @find_object(ptr @key, ptr %search)
  %is_permanent = icmp ule i32 %own_index, %startup_count
  br i1 %is_permanent, label %enable, label %check_flags
check_flags:
  %dynamic_field = getelementptr inbounds %Search, ptr %search, i32 0, i32 2
  %dynamic = load ptr, ptr %dynamic_field
  %is_nodelete = call i1 @is_nodelete(ptr %dynamic)
  br i1 %is_nodelete, label %enable, label %done
enable:
  store atomic i8 1, ptr @may_open release, align 1
  br label %done
done:
  ret void
}

; Runs among the static destructors. Other threads may still be running, and keep
; the caches that they have.
define void @handle_exit(ptr %unused) nounwind {
  store atomic i8 0, ptr @may_open monotonic, align 1
  call void @close_cache(ptr null)
  ret void
}

; C++ and its ABI.
@__dso_handle = external hidden global i8
declare ptr @{{new}}(%word) nobuiltin
declare ptr @{{new}}RKSt9nothrow_t(%word, ptr) nobuiltin nounwind
declare void @_ZdlPv(ptr) nobuiltin nounwind
declare i32 @__cxa_atexit(ptr, ptr, ptr) nounwind
declare ptr @__cxa_begin_catch(ptr) nounwind
declare void @__cxa_end_catch() nounwind
declare i32 @__gxx_personality_v0(...)

; The C library.
declare ptr @calloc(%word, %word) nounwind
declare i32 @dl_iterate_phdr(ptr, ptr) nounwind
declare void @free(ptr) nounwind
declare %word @getauxval(%word) nounwind
declare ptr @pthread_getspecific(i32) nounwind
declare i32 @pthread_key_create(ptr, ptr) nounwind
declare i32 @pthread_key_delete(i32) nounwind
declare %word @pthread_self() nounwind
declare {{cancel_linkage}} i32 @pthread_setcancelstate(i32, ptr) nounwind
declare i32 @pthread_setspecific(i32, ptr) nounwind

declare i32 @llvm.umax.i32(i32, i32)

!0 = !{!"branch_weights", i32 2000, i32 1}
)llvm"
