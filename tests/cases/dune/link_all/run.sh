pannier run all
pannier run some
