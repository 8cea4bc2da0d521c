let cell = ref None
