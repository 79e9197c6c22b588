use memory;
detach stored;
